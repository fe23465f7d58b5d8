package dev.waybill.jdbc.write;

import dev.waybill.api.Cancellation;
import dev.waybill.api.batch.Batch;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.type.JavaValues;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;

/** Sends rows as JDBC batches of one prepared INSERT. */
public final class InsertSender implements RowSender {
  /** Drivers keep a batch on the heap, at many times its size. */
  private static final int VALUES_PER_BATCH = 50_000;

  private final JdbcSession session;
  private final PreparedStatement statement;
  private final JdbcTable load;
  private final JavaValues.Factory values;

  public InsertSender(JdbcSession session, String insert, JdbcTable load, JavaValues.Factory values)
      throws SQLException {
    this.session = session;
    this.statement = session.connection().prepareStatement(insert);
    this.load = load;
    this.values = values;
  }

  @Override
  public long send(Batch batch, int[] rows) throws SQLException {
    List<FieldVector> vectors = batch.vectors();
    List<IntFunction<Object>> columns =
        IntStream.range(0, vectors.size())
            .mapToObj(i -> values.of(vectors.get(i), load.delivered(i), load.columns().get(i)))
            .toList();
    int perBatch = Math.max(1, VALUES_PER_BATCH / vectors.size());
    long taken = 0;
    try (Cancellation.Registration watch = session.watch(statement)) {
      statement.clearBatch();
      for (int i = 0; i < rows.length; i++) {
        for (int column = 0; column < vectors.size(); column++) {
          if (vectors.get(column).isNull(rows[i])) {
            statement.setNull(column + 1, JavaValues.jdbcType(load.delivered(column)));
          } else {
            statement.setObject(column + 1, columns.get(column).apply(rows[i]));
          }
        }
        statement.addBatch();
        if ((i + 1) % perBatch == 0 || i + 1 == rows.length) {
          for (int count : statement.executeBatch()) {
            taken += count == Statement.SUCCESS_NO_INFO ? 1 : count;
          }
        }
      }
    }
    return taken;
  }

  @Override
  public void close() throws SQLException {
    statement.close();
  }
}
