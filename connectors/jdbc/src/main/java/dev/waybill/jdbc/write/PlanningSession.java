package dev.waybill.jdbc.write;

import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import org.jspecify.annotations.Nullable;

/**
 * The session through which a target is looked at. It is idle while rows are written, so the
 * transaction takes it over if the server allows no further connection.
 */
final class PlanningSession implements AutoCloseable {
  private final JdbcDatabase database;
  private @Nullable JdbcSession session;

  PlanningSession(JdbcDatabase database) {
    this.database = database;
  }

  JdbcSession get() {
    if (session == null) {
      session = database.open(JdbcDatabase.Access.PLAN);
    }
    return session;
  }

  /** A session to write through, which the caller closes. */
  JdbcSession openWriter() {
    JdbcSession spare = session;
    if (spare == null) {
      return database.open(JdbcDatabase.Access.WRITE);
    }
    JdbcSession opened = database.openIfAllowed(JdbcDatabase.Access.WRITE);
    if (opened != null) {
      return opened;
    }
    session = null;
    return spare;
  }

  @Override
  public void close() {
    if (session != null) {
      session.close();
    }
  }
}
