package dev.waybill.jdbc.sqlserver;

import com.microsoft.sqlserver.jdbc.ISQLServerBulkData;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.type.DataType;
import dev.waybill.jdbc.type.JavaValues;
import dev.waybill.jdbc.write.JdbcTable;
import java.sql.Types;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;

/**
 * Some rows of a batch as the driver's bulk copy reads them. Times go as ISO text, which the server
 * reads the same in every language, and which meets neither the machine's zone nor its calendar.
 */
final class BulkRows implements ISQLServerBulkData {

  private static final int LONGEST_TIME = 40;

  /** Where the target's column is longer than this, the driver streams values of any length. */
  private static final int LONGEST_SIZED = 4000;

  private record Field(int jdbcType, int precision, int scale, IntFunction<Object> values) {}

  private final Batch batch;
  private final int[] rows;
  private final JdbcTable load;
  private final List<Field> fields;
  private int position = -1;

  BulkRows(Batch batch, int[] rows, JdbcTable load) {
    this.batch = batch;
    this.rows = rows;
    this.load = load;
    fields =
        IntStream.range(0, load.columns().size())
            .mapToObj(i -> field(batch.vectors().get(i), load.delivered(i)))
            .toList();
  }

  private static Field field(FieldVector vector, DataType type) {
    IntFunction<Object> values = JavaValues.of(vector, type);

    return switch (type.kind()) {
      case BOOLEAN -> new Field(Types.BIT, 0, 0, values);
      case TINYINT, SMALLINT, INTEGER, BIGINT, UTINYINT, USMALLINT, UINTEGER ->
          new Field(Types.BIGINT, 0, 0, values);
      case UBIGINT -> new Field(Types.DECIMAL, 20, 0, values);
      case DECIMAL ->
          new Field(Types.DECIMAL, DataType.MAX_DECIMAL_PRECISION, type.scale(), values);
      case FLOAT -> new Field(Types.REAL, 0, 0, values);
      case DOUBLE -> new Field(Types.DOUBLE, 0, 0, values);
      case BLOB -> new Field(Types.VARBINARY, 2 * LONGEST_SIZED, 0, values);
      case DATE -> time(Types.DATE, values, DateTimeFormatter.ISO_LOCAL_DATE);
      case TIME -> time(Types.TIME, values, DateTimeFormatter.ISO_LOCAL_TIME);
      case TIMESTAMP -> time(Types.TIMESTAMP, values, DateTimeFormatter.ISO_LOCAL_DATE_TIME);
      case TIMESTAMPTZ ->
          time(microsoft.sql.Types.DATETIMEOFFSET, values, DateTimeFormatter.ISO_OFFSET_DATE_TIME);
      default -> new Field(Types.NVARCHAR, LONGEST_SIZED, 0, values);
    };
  }

  private static Field time(int jdbcType, IntFunction<Object> values, DateTimeFormatter format) {
    return new Field(
        jdbcType, LONGEST_TIME, 0, row -> format.format((TemporalAccessor) values.apply(row)));
  }

  @Override
  public Set<Integer> getColumnOrdinals() {
    return IntStream.rangeClosed(1, fields.size())
        .boxed()
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  @Override
  public String getColumnName(int column) {
    return load.columns().get(column - 1).name();
  }

  @Override
  public int getColumnType(int column) {
    return fields.get(column - 1).jdbcType();
  }

  @Override
  public int getPrecision(int column) {
    return fields.get(column - 1).precision();
  }

  @Override
  public int getScale(int column) {
    return fields.get(column - 1).scale();
  }

  @Override
  public boolean next() {
    return ++position < rows.length;
  }

  @Override
  public Object[] getRowData() {
    int row = rows[position];
    Object[] values = new Object[fields.size()];
    for (int i = 0; i < values.length; i++) {
      if (!batch.vectors().get(i).isNull(row)) {
        values[i] = fields.get(i).values().apply(row);
      }
    }
    return values;
  }
}
