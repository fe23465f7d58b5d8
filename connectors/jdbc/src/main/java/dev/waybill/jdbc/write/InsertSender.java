package dev.waybill.jdbc.write;

import dev.waybill.api.Cancellation;
import dev.waybill.api.batch.Batch;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.type.JavaValues;
import dev.waybill.jdbc.type.JdbcColumn;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sends rows as JDBC batches of prepared INSERTs. */
public final class InsertSender implements RowSender {
  /** Drivers keep a batch on the heap, at many times its size. */
  private static final int VALUES_PER_BATCH = 50_000;

  private static final int VALUES_PER_SLICE = 8000;

  private final JdbcSession session;
  private final int rowsPerInsert;
  private final PreparedStatement manyRows;
  private final PreparedStatement oneRow;
  private final JdbcTable load;
  private final List<JavaValues.Factory> values;
  private final int[] nullTypes;

  /**
   * @param insert gives the statement for a number of rows
   * @param rowsPerInsert how many rows one statement should take
   */
  public InsertSender(
      JdbcSession session,
      IntFunction<String> insert,
      int rowsPerInsert,
      JdbcTable load,
      Function<JdbcColumn, JavaValues.Factory> values)
      throws SQLException {
    this.session = session;
    this.rowsPerInsert = rowsPerInsert;
    this.load = load;
    this.values = load.columns().stream().map(values).toList();
    nullTypes =
        IntStream.range(0, load.columns().size())
            .map(column -> JavaValues.jdbcType(load.delivered(column)))
            .toArray();
    oneRow = session.connection().prepareStatement(insert.apply(1));
    manyRows =
        rowsPerInsert == 1
            ? oneRow
            : session.connection().prepareStatement(insert.apply(rowsPerInsert));
  }

  @Override
  public long send(Batch batch, int[] rows) throws SQLException {
    int whole = rows.length - rows.length % rowsPerInsert;
    return send(batch, Arrays.copyOf(rows, whole), manyRows, rowsPerInsert)
        + send(batch, Arrays.copyOfRange(rows, whole, rows.length), oneRow, 1);
  }

  private long send(Batch batch, int[] rows, PreparedStatement statement, int rowsEach)
      throws SQLException {
    int parameters = rowsEach * nullTypes.length;
    int rowsPerSlice = rowsEach * Math.max(1, VALUES_PER_SLICE / parameters);
    long taken = 0;
    int waiting = 0;
    try (Cancellation.Registration watch = session.watch(statement);
        ValueSlices slices =
            new ValueSlices(batch, rows, rowsPerSlice, load, values, session.workers())) {
      statement.clearBatch();
      for (@Nullable Object[] slice = slices.next(); slice != null; slice = slices.next()) {
        for (int from = 0; from < slice.length; from += parameters) {
          add(statement, slice, from, parameters);
        }
        waiting += slice.length;
        // Statements of one row are costly round trips; those of many are a batch already.
        if (rowsEach > 1 || waiting + slice.length > VALUES_PER_BATCH) {
          taken += execute(statement);
          waiting = 0;
        }
      }
      return waiting == 0 ? taken : taken + execute(statement);
    }
  }

  private void add(PreparedStatement statement, @Nullable Object[] slice, int from, int parameters)
      throws SQLException {
    for (int i = 0; i < parameters; i++) {
      Object value = slice[from + i];
      if (value == null) {
        statement.setNull(i + 1, nullTypes[i % nullTypes.length]);
      } else {
        statement.setObject(i + 1, value);
      }
    }
    statement.addBatch();
  }

  private static long execute(PreparedStatement statement) throws SQLException {
    long taken = 0;
    for (int count : statement.executeBatch()) {
      taken += count == Statement.SUCCESS_NO_INFO ? 1 : count;
    }
    return taken;
  }

  @Override
  public void close() throws SQLException {
    try (oneRow) {
      manyRows.close();
    }
  }
}
