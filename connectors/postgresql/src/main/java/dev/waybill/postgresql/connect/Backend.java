package dev.waybill.postgresql.connect;

import dev.waybill.api.Cancellation;
import dev.waybill.api.net.Watch;
import dev.waybill.api.net.Watch.Finding;
import java.net.UnknownHostException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * The server's process that runs a session's transaction. When the session waits, this asks over a
 * second connection what that process is doing.
 */
final class Backend implements Watch.Examiner {
  /** Gives the row for {@link #identify}. */
  static final String IDENTITY =
      "SELECT pg_backend_pid(), extract(epoch FROM pg_postmaster_start_time())::text, extract(epoch FROM now())::text";

  private static final String ACTIVITY =
      """
      SELECT extract(epoch FROM pg_postmaster_start_time())::text = %s
          AND current_setting('track_activities')::boolean AND (me.pid IS NULL OR state IS NOT NULL),
        coalesce(extract(epoch FROM xact_start)::text = %s, false), wait_event,
        (SELECT string_agg(format('process %%s (user %%s%%s)', pid, usename,
            ', ' || nullif(application_name, '')), ', ' ORDER BY pid)
          FROM pg_stat_activity WHERE pid = ANY (pg_blocking_pids(me.pid))),
        (SELECT min(relation::regclass::text) FROM pg_locks WHERE pid = me.pid AND NOT granted)
      FROM (SELECT) AS always LEFT JOIN pg_stat_activity me ON me.pid = %s""";

  private static final Finding UNKNOWN = new Finding("it has not answered yet", false);

  /** Behind a pooler the process goes on to serve others, so the transaction's start counts too. */
  private record Identity(int process, String serverStart, String transactionStart) {}

  private interface Question {
    Finding ask(Statement statement) throws SQLException;
  }

  private final ConnectionSettings settings;
  private final Cancellation cancellation;
  private volatile @Nullable Identity identity;
  private volatile boolean beginning;

  Backend(ConnectionSettings settings, Cancellation cancellation) {
    this.settings = settings;
    this.cancellation = cancellation;
  }

  /** Notes that the session waits for a transaction to begin, or has stopped waiting. */
  void beginning(boolean waits) {
    beginning = waits;
    if (waits) {
      identity = null;
    }
  }

  /** Returns the process's id. */
  int identify(ResultSet row) throws SQLException {
    Identity found = new Identity(row.getInt(1), row.getString(2), row.getString(3));
    identity = found;
    return found.process();
  }

  boolean isCancelled() {
    return cancellation.isCancelled();
  }

  boolean isKnown() {
    return identity != null;
  }

  @Override
  public Finding examine() {
    Identity known = identity;
    if (known != null) {
      return ask(statement -> activity(statement, known), UNKNOWN);
    }
    if (!beginning) {
      return UNKNOWN;
    }
    return ask(
        statement -> new Finding("it serves new connections, but not this one", true),
        new Finding("the pooler has no free connection to the server", false));
  }

  private static Finding activity(Statement statement, Identity known) throws SQLException {
    try (ResultSet row =
        statement.executeQuery(
            ACTIVITY.formatted(
                Sql.literal(known.serverStart()),
                Sql.literal(known.transactionStart()),
                known.process()))) {
      // A balancer may have led to another server, which knows nothing of the process.
      if (!row.next() || !row.getBoolean(1)) {
        return UNKNOWN;
      }
      if (!row.getBoolean(2)) {
        return new Finding("the server has ended the transaction, but no word of it arrives", true);
      }
      String event = String.valueOf(row.getString(3));
      String holders = row.getString(4);
      if (holders != null) {
        String table = row.getString(5);
        return new Finding(
            "a lock%s is held by %s".formatted(table == null ? "" : " on " + table, holders),
            false);
      }
      return switch (event) {
        case "ClientRead", "ClientWrite" ->
            new Finding("the server waits for this load, so bytes are stuck on the way", true);
        case "SyncRep" -> new Finding("a synchronous standby has not confirmed the commit", false);
        default -> new Finding("its process %s is at work".formatted(known.process()), false);
      };
    }
  }

  @Override
  public void giveUp() {
    Identity known = identity;
    if (known != null) {
      ask(
          statement -> {
            statement.execute(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE pid = %s AND extract(epoch FROM xact_start)::text = %s"
                    .formatted(known.process(), Sql.literal(known.transactionStart())));
            return UNKNOWN;
          },
          UNKNOWN);
    }
  }

  /**
   * @param unanswered the finding if the login succeeds and the question does not
   */
  private Finding ask(Question question, Finding unanswered) {
    try (Watch watch = Watch.ofExaminer(cancellation);
        Connection connection = watch.connect(settings::connect)) {
      try (Statement statement = connection.createStatement()) {
        // A role that takes another at its login would not see its own sessions.
        statement.execute("BEGIN; SET LOCAL ROLE NONE");
        Finding finding = question.ask(statement);
        statement.execute("ROLLBACK");
        return finding;
      } catch (SQLException e) {
        return unanswered;
      }
    } catch (SQLException e) {
      // A server that refuses the login is alive.
      boolean unreachable =
          ServerErrors.fields(e) == null
              && ServerErrors.is(e, "08001", "08006")
              && !(e.getCause() instanceof UnknownHostException)
              && !(e.getCause() instanceof SSLException);
      return unreachable ? new Finding("it answers no new connection either", true) : UNKNOWN;
    }
  }
}
