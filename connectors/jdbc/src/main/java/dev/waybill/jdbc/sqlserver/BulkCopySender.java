package dev.waybill.jdbc.sqlserver;

import com.microsoft.sqlserver.jdbc.SQLServerBulkCopy;
import com.microsoft.sqlserver.jdbc.SQLServerBulkCopyOptions;
import dev.waybill.api.Cancellation;
import dev.waybill.api.TableName;
import dev.waybill.api.batch.Batch;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.write.JdbcTable;
import dev.waybill.jdbc.write.RowSender;
import java.sql.SQLException;

/** Sends rows by bulk copy, within the session's transaction. */
final class BulkCopySender implements RowSender {
  private final SqlServer database;
  private final JdbcSession session;
  private final TableName into;
  private final JdbcTable load;
  private final SQLServerBulkCopyOptions options;

  BulkCopySender(
      SqlServer database,
      JdbcSession session,
      TableName into,
      JdbcTable load,
      boolean suppliesIdentity)
      throws SQLException {
    this.database = database;
    this.session = session;
    this.into = into;
    this.load = load;
    options = options(suppliesIdentity);
  }

  /** By default a bulk copy skips constraints and triggers, and puts defaults in NULLs' place. */
  static SQLServerBulkCopyOptions options(boolean suppliesIdentity) throws SQLException {
    SQLServerBulkCopyOptions options = new SQLServerBulkCopyOptions();
    options.setCheckConstraints(true);
    options.setFireTriggers(true);
    options.setKeepNulls(true);
    options.setKeepIdentity(suppliesIdentity);
    options.setTableLock(true);
    options.setBulkCopyTimeout(0);
    return options;
  }

  @Override
  public long send(Batch batch, int[] rows) throws SQLException {
    // A bulk copy has no statement to cancel.
    try (SQLServerBulkCopy copy = new SQLServerBulkCopy(session.connection());
        Cancellation.Registration watch =
            database.context().cancellation().onCancel(session::abort)) {
      copy.setBulkCopyOptions(options);
      copy.setDestinationTableName(database.quote(into));
      for (int i = 0; i < load.columns().size(); i++) {
        copy.addColumnMapping(i + 1, load.columns().get(i).name());
      }
      copy.writeToServer(new BulkRows(batch, rows, load));
    }
    return rows.length;
  }
}
