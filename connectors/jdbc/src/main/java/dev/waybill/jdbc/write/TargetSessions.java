package dev.waybill.jdbc.write;

import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** The connections of one target, besides that of its transaction. */
final class TargetSessions implements AutoCloseable {
  private final JdbcDatabase database;
  private final Deque<JdbcSession> idleWriters = new ArrayDeque<>();
  private @Nullable JdbcSession planning;

  TargetSessions(JdbcDatabase database) {
    this.database = database;
  }

  /** The session through which the target is looked at. */
  JdbcSession planning() {
    if (planning == null) {
      planning = database.open(JdbcDatabase.Access.PLAN);
    }
    return planning;
  }

  /**
   * A session to write through, which the caller closes. It is the planning session, which is idle
   * meanwhile, if the server allows no further connection.
   */
  JdbcSession open() {
    JdbcSession spare = planning;
    if (spare == null) {
      return database.open(JdbcDatabase.Access.WRITE);
    }
    JdbcSession opened = database.openIfAllowed(JdbcDatabase.Access.WRITE);
    if (opened != null) {
      return opened;
    }
    planning = null;
    return spare;
  }

  /** Lends a session to one writer; null if the server allows no more. */
  @Nullable JdbcSession lendIfAllowed() {
    JdbcSession idle = idleWriter();
    return idle != null ? idle : database.openIfAllowed(JdbcDatabase.Access.WRITE);
  }

  JdbcSession lend() {
    JdbcSession idle = idleWriter();
    return idle != null ? idle : database.open(JdbcDatabase.Access.WRITE);
  }

  private synchronized @Nullable JdbcSession idleWriter() {
    return idleWriters.poll();
  }

  /** Takes back a session that has committed all its work, or whose load has failed. */
  synchronized void takeBack(JdbcSession writer) {
    idleWriters.add(writer);
  }

  synchronized void closeWriters() {
    idleWriters.forEach(JdbcSession::close);
    idleWriters.clear();
  }

  /** Closes the planning session, until it is next asked for. */
  void closePlanning() {
    if (planning != null) {
      planning.close();
      planning = null;
    }
  }

  @Override
  public void close() {
    closeWriters();
    closePlanning();
  }
}
