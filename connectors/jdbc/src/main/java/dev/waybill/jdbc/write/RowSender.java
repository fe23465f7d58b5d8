package dev.waybill.jdbc.write;

import dev.waybill.api.batch.Batch;
import java.sql.SQLException;

/** Sends rows into one table through one session. */
public interface RowSender extends AutoCloseable {
  /**
   * Sends some rows of a batch. After a failure the caller rolls back what arrived.
   *
   * @return how many rows the database says that it took
   */
  long send(Batch batch, int[] rows) throws SQLException;

  @Override
  default void close() throws SQLException {}
}
