package dev.waybill.jdbc.generic;

import dev.waybill.api.LoadContext;
import dev.waybill.api.Location;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcDrivers;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.session.TransactionMark;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;

/** A database that is known only by its driver. */
public final class GenericDatabase extends JdbcDatabase {
  private interface SavepointUse {
    void accept(Savepoint savepoint) throws SQLException;
  }

  private volatile String quoteMark = "\"";
  private volatile boolean checksRollback;
  private volatile boolean checksRelease;

  public GenericDatabase(Location location, LoadContext context) {
    super(location, context);
  }

  @Override
  protected Connection connect(Access access) throws SQLException {
    return JdbcDrivers.connect(location());
  }

  @Override
  protected void configure(JdbcSession session, Access access) throws SQLException {
    String mark = session.connection().getMetaData().getIdentifierQuoteString();
    if (mark != null && !mark.isBlank()) {
      quoteMark = mark;
    }
  }

  /** Tries what the driver does with savepoints, before the transaction holds anything. */
  @Override
  protected TransactionMark mark(JdbcSession session) throws SQLException {
    Connection connection = session.connection();
    if (connection.getMetaData().supportsSavepoints()) {
      checksRollback = failsOnceEnded(connection, connection::rollback);
      checksRelease = failsOnceEnded(connection, connection::releaseSavepoint);
    }
    return checksRelease ? TransactionMark.ofSavepoint(session) : TransactionMark.NONE;
  }

  /** Whether a use of a savepoint works in its transaction, and fails after that has ended. */
  private static boolean failsOnceEnded(Connection connection, SavepointUse use)
      throws SQLException {
    boolean works = false;
    try {
      use.accept(connection.setSavepoint());
      Savepoint ended = connection.setSavepoint();
      connection.rollback();
      works = true;
      use.accept(ended);
      return false;
    } catch (SQLException e) {
      return works;
    } finally {
      connection.rollback();
    }
  }

  @Override
  public boolean hasSavepoints() {
    return checksRollback || checksRelease;
  }

  @Override
  public boolean releasesSavepoints() {
    return checksRelease;
  }

  @Override
  public String quote(String name) {
    return quoteMark + name.replace(quoteMark, quoteMark + quoteMark) + quoteMark;
  }
}
