package dev.waybill.jdbc.lock;

import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The server's own named locks, held by a session that does nothing else. */
public final class ServerLocks implements NamedLocks {
  private final JdbcDatabase database;
  private final Function<JdbcSession, NamedLocks> locksOfSession;
  private @Nullable JdbcSession session;

  public ServerLocks(JdbcDatabase database, Function<JdbcSession, NamedLocks> locksOfSession) {
    this.database = database;
    this.locksOfSession = locksOfSession;
  }

  @Override
  public boolean acquire(String name, Duration wait) throws SQLException {
    if (session == null) {
      session = database.open(JdbcDatabase.Access.WRITE);
    }
    return locksOfSession.apply(session).acquire(name, wait);
  }

  @Override
  public void close() {
    if (session != null) {
      session.close();
    }
  }
}
