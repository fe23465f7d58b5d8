package dev.waybill.postgresql.target;

import dev.waybill.api.Cancellation;
import dev.waybill.api.LoadException;
import dev.waybill.api.retry.Attempts;
import dev.waybill.api.retry.RetryPolicy;
import dev.waybill.api.target.CommitOutcome;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Sql;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Supplier;

/**
 * A transaction about to commit, and how to learn its fate if the reply is lost.
 *
 * @param serverStart tells this run of the server from a restarted one or a standby that took over,
 *     where the id may have been given out again
 */
record TransactionId(String id, String serverStart) {
  // After a crash the server keeps its start time, but replaces its background processes.
  private static final String SERVER_START =
      """
      concat(extract(epoch FROM pg_postmaster_start_time()), ' ',
        (SELECT min(pid) FROM pg_stat_activity WHERE datid IS NULL AND usesysid IS NULL))""";

  static TransactionId of(PgSession session) throws SQLException {
    return session
        .query(
            "SELECT pg_current_xact_id()::text, " + SERVER_START,
            row -> new TransactionId(row.getString(1), row.getString(2)))
        .get(0);
  }

  /** Asks the server over new connections. */
  CommitOutcome outcome(
      Supplier<PgSession> connect, Cancellation cancellation, LoadException lost) {
    Attempts attempts = RetryPolicy.LOST_REPLY.beginUncancellable();
    do {
      try (PgSession session = connect.get()) {
        if (!session.isTrue(SERVER_START + " = " + Sql.literal(serverStart))) {
          break;
        }
        List<String> status = session.texts("SELECT pg_xact_status(" + Sql.literal(id) + ")");
        if (status.contains("committed")) {
          return CommitOutcome.COMMITTED;
        }
        if (status.contains("aborted")) {
          return CommitOutcome.NOT_COMMITTED;
        }
        // The load's own session has not noticed the cut. Ending it settles the matter.
        session.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE backend_xid = %s::xid8::xid"
                .formatted(Sql.literal(id)));
      } catch (SQLException | LoadException e) {
        lost.addSuppressed(e);
        if (cancellation.isCancelled()) {
          break;
        }
      }
    } while (attempts.again());
    return CommitOutcome.UNKNOWN;
  }
}
