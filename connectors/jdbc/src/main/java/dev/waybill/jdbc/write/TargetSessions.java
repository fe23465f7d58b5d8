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
  private volatile @Nullable String setUp;

  TargetSessions(JdbcDatabase database) {
    this.database = database;
  }

  /** Has each session that writes run a statement first. */
  void startEachWith(String statement) {
    setUp = statement;
  }

  private JdbcSession ready(JdbcSession session) {
    String statement = setUp;
    try {
      if (statement != null) {
        database.run(database.cannotLoad(), () -> session.execute(statement));
      }
      return session;
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  private @Nullable JdbcSession openIfAllowed() {
    JdbcSession opened = database.openIfAllowed(JdbcDatabase.Access.WRITE);
    return opened == null ? null : ready(opened);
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
      return ready(database.open(JdbcDatabase.Access.WRITE));
    }
    JdbcSession opened = openIfAllowed();
    if (opened != null) {
      return opened;
    }
    planning = null;
    return ready(spare);
  }

  /** Lends a session to one writer; null if the server allows no more. */
  @Nullable JdbcSession lendIfAllowed() {
    JdbcSession idle = idleWriter();
    return idle != null ? idle : openIfAllowed();
  }

  JdbcSession lend() {
    JdbcSession idle = idleWriter();
    return idle != null ? idle : ready(database.open(JdbcDatabase.Access.WRITE));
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
