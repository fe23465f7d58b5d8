package dev.waybill.jdbc.session;

import dev.waybill.api.net.Watch;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a session's probe over a connection of its own. */
final class SessionExaminer implements Watch.Examiner {
  private static final int TIMEOUT_MILLIS = 20_000;
  private static final Watch.Finding UNKNOWN = new Watch.Finding("it has not answered yet", false);

  private final JdbcDatabase database;
  private volatile @Nullable SessionProbe probe;

  SessionExaminer(JdbcDatabase database) {
    this.database = database;
  }

  void attach(JdbcSession session) throws SQLException {
    try {
      probe = database.probe(session);
    } catch (SQLException e) {
      // A server that only resembles the dialect's may lack what the probe uses, and still serve.
      if (session.isLost(e)) {
        throw e;
      }
    }
  }

  @Override
  public Watch.Finding examine() {
    SessionProbe known = probe;
    if (known == null) {
      return UNKNOWN;
    }
    try (JdbcSession other = connect()) {
      return known.examine(other);
    } catch (SQLException e) {
      // A refusal, such as that of one connection too many, comes from a server that is alive.
      return Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
              .anyMatch(SocketTimeoutException.class::isInstance)
          ? new Watch.Finding("it does not answer a new connection either", true)
          : UNKNOWN;
    }
  }

  @Override
  public void giveUp() {
    SessionProbe known = probe;
    if (known == null) {
      return;
    }
    try (JdbcSession other = connect()) {
      known.end(other);
    } catch (SQLException e) {
      // The server ends the session once it notices that the connection is gone.
    }
  }

  private JdbcSession connect() throws SQLException {
    JdbcSession other = new JdbcSession(database, database.connect(JdbcDatabase.Access.READ), null);
    other.ignoreCancellation();
    other.connection().setNetworkTimeout(Runnable::run, TIMEOUT_MILLIS);
    return other;
  }
}
