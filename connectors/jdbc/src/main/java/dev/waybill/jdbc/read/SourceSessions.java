package dev.waybill.jdbc.read;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;

/** Lends out the connections that a source reads through. */
final class SourceSessions implements AutoCloseable {
  private final SourceDialect dialect;
  private final Deque<JdbcSession> idle = new ArrayDeque<>();
  private final boolean owned;
  private boolean closed;

  private SourceSessions(SourceDialect dialect, JdbcSession first, boolean owned) {
    this.dialect = dialect;
    this.owned = owned;
    idle.add(first);
  }

  /** Takes over a session whose transaction has begun. */
  static SourceSessions startingWith(SourceDialect dialect, JdbcSession first) {
    return new SourceSessions(dialect, first, true);
  }

  /** For a reader in another process than the source's. */
  static SourceSessions joining(SourceDialect dialect) {
    return new SourceSessions(dialect, join(dialect), true);
  }

  /** Only ever this session, which stays its owner's. */
  static SourceSessions borrowing(SourceDialect dialect, JdbcSession session) {
    return new SourceSessions(dialect, session, false);
  }

  /** Joins readers to a shared view while that is sure to work, and returns how many there are. */
  int grow(int wanted) {
    try {
      while (idle.size() < wanted) {
        idle.addLast(join(dialect));
      }
    } catch (LoadException e) {
      // A connection limit or a waiting writer costs speed, and nothing else.
      dialect.database().context().cancellation().throwIfCancelled();
    }
    return idle.size();
  }

  /** The first session where it is free, so that a lone reader always has the same view. */
  JdbcSession take() {
    synchronized (this) {
      if (!owned || !idle.isEmpty()) {
        return owned ? idle.removeFirst() : idle.getFirst();
      }
    }
    return join(dialect);
  }

  private static JdbcSession join(SourceDialect dialect) {
    JdbcSession session = dialect.database().open(JdbcDatabase.Access.READ);
    try {
      dialect.join(session);
      return session;
    } catch (SQLException e) {
      session.close();
      throw dialect
          .database()
          .failure("cannot read " + dialect.database().location(), e, ErrorCode.SOURCE_FAILED);
    }
  }

  synchronized void release(JdbcSession session) {
    if (owned && closed) {
      session.close();
    } else if (owned) {
      idle.addFirst(session);
    }
  }

  /** Takes back a session whose result was given up; false if it had to be dropped for that. */
  boolean abandon(JdbcSession session) {
    if (owned && dialect.drainsOnClose()) {
      session.abort();
      session.close();
      return false;
    }
    return true;
  }

  @Override
  public synchronized void close() {
    closed = true;
    idle.forEach(JdbcSession::close);
    idle.clear();
  }
}
