package dev.waybill.jdbc.write;

import dev.waybill.jdbc.session.Database;
import dev.waybill.jdbc.session.Session;
import org.jspecify.annotations.Nullable;

/**
 * The session through which a target is looked at. It is idle while rows are written, so the
 * transaction takes it over if the server allows no further connection.
 */
final class PlanningSession implements AutoCloseable {
  private final Database database;
  private @Nullable Session session;

  PlanningSession(Database database) {
    this.database = database;
  }

  Session get() {
    if (session == null) {
      session = database.open(Database.Access.PLAN);
    }
    return session;
  }

  /** A session to write through, which the caller closes. */
  Session openWriter() {
    Session spare = session;
    if (spare == null) {
      return database.open(Database.Access.WRITE);
    }
    Session opened = database.openIfAllowed(Database.Access.WRITE);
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
