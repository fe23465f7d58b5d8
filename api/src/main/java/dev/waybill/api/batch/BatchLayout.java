package dev.waybill.api.batch;

import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import java.util.List;
import java.util.UUID;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/**
 * The one Arrow layout of each type, so that a codec has few cases to know.
 *
 * <ul>
 *   <li>Numbers of up to 64 bits are native; every DECIMAL has 128 bits.
 *   <li>HUGEINT, UHUGEINT, BIGNUM, JSON, ENUM, BIT, UUID, TIMETZ and GEOMETRY are UTF-8 text, as
 *       DuckDB prints them. Arrow has no type for them, or loses part of the value.
 *   <li>Dates count days and timestamps count from 1970 in UTC, in microseconds unless {@link
 *       DataType#inNanoseconds}. The largest value and its negative are the two infinities.
 *   <li>An ARRAY is a list. UNION, TUPLE and VARIANT have no layout: a target asks for JSON.
 * </ul>
 */
public final class BatchLayout {
  public static final int DATE_INFINITY = Integer.MAX_VALUE;
  public static final long TIMESTAMP_INFINITY = Long.MAX_VALUE;

  private BatchLayout() {}

  /** The type whose layout carries values of {@code type}. Equal carriers mean equal vectors. */
  public static DataType carrier(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN,
          TINYINT,
          SMALLINT,
          INTEGER,
          BIGINT,
          UTINYINT,
          USMALLINT,
          UINTEGER,
          UBIGINT,
          FLOAT,
          DOUBLE,
          DECIMAL,
          BLOB,
          DATE ->
          type;
      case VARCHAR, HUGEINT, UHUGEINT, BIGNUM, JSON, ENUM, BIT, UUID, TIMETZ, GEOMETRY ->
          DataType.VARCHAR;
      case TIME, TIMESTAMP, TIMESTAMPTZ, INTERVAL ->
          DataType.sized(
              type.kind(), type.inNanoseconds() ? DataType.NANOSECONDS : DataType.MICROSECONDS);
      case LIST, ARRAY -> DataType.list(carrier(type.element()));
      case STRUCT, MAP -> type.mapMembers(BatchLayout::carrier);
      case UNION, TUPLE, VARIANT -> throw noLayout(type);
    };
  }

  /** Whether batches can hold {@code type}. */
  public static boolean carries(DataType type) {
    return !type.contains(
        part ->
            part.kind() == TypeKind.UNION
                || part.kind() == TypeKind.TUPLE
                || part.kind() == TypeKind.VARIANT
                || (part.kind() == TypeKind.STRUCT && part.members().isEmpty()));
  }

  /** The field to create a column's vector from. */
  public static Field field(String name, DataType type) {
    List<Field> members =
        type.members().stream().map(member -> field(member.name(), member.type())).toList();
    if (type.kind() == TypeKind.MAP) {
      Field key = members.get(0);
      Field requiredKey =
          new Field(key.getName(), FieldType.notNullable(key.getType()), key.getChildren());
      members =
          List.of(
              new Field(
                  "entries",
                  FieldType.notNullable(ArrowType.Struct.INSTANCE),
                  List.of(requiredKey, members.get(1))));
    }
    return new Field(name, FieldType.nullable(arrowType(type)), members);
  }

  private static ArrowType arrowType(DataType type) {
    TimeUnit unit = type.inNanoseconds() ? TimeUnit.NANOSECOND : TimeUnit.MICROSECOND;
    return switch (type.kind()) {
      case BOOLEAN -> ArrowType.Bool.INSTANCE;
      case TINYINT -> new ArrowType.Int(8, true);
      case SMALLINT -> new ArrowType.Int(16, true);
      case INTEGER -> new ArrowType.Int(32, true);
      case BIGINT -> new ArrowType.Int(64, true);
      case UTINYINT -> new ArrowType.Int(8, false);
      case USMALLINT -> new ArrowType.Int(16, false);
      case UINTEGER -> new ArrowType.Int(32, false);
      case UBIGINT -> new ArrowType.Int(64, false);
      case FLOAT -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
      case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
      case DECIMAL -> new ArrowType.Decimal(type.size(), type.scale(), 128);
      case VARCHAR, HUGEINT, UHUGEINT, BIGNUM, JSON, ENUM, BIT, UUID, TIMETZ, GEOMETRY ->
          ArrowType.Utf8.INSTANCE;
      case BLOB -> ArrowType.Binary.INSTANCE;
      case DATE -> new ArrowType.Date(DateUnit.DAY);
      case TIME -> new ArrowType.Time(unit, 64);
      case TIMESTAMP -> new ArrowType.Timestamp(unit, null);
      case TIMESTAMPTZ -> new ArrowType.Timestamp(unit, "UTC");
      case INTERVAL -> new ArrowType.Interval(IntervalUnit.MONTH_DAY_NANO);
      case LIST, ARRAY -> ArrowType.List.INSTANCE;
      case STRUCT -> ArrowType.Struct.INSTANCE;
      case MAP -> new ArrowType.Map(false);
      case UNION, TUPLE, VARIANT -> throw noLayout(type);
    };
  }

  private static IllegalArgumentException noLayout(DataType type) {
    return new IllegalArgumentException("batches cannot hold " + type);
  }
}
