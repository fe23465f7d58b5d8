package dev.waybill.postgresql.migrate;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.schema.SchemaStep;
import dev.waybill.api.schema.SchemaStep.Phase;
import dev.waybill.kit.sql.schema.SchemaMigration;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Replies;
import dev.waybill.postgresql.connect.ServerErrors;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs a migration's steps, many in a round trip, and tells which of them the server refuses. */
final class Steps {

  private static final int PER_ROUND_TRIP = 100;

  /** A dump's SQL has the schema before each name that is not the server's own. */
  private static final List<String> SETTINGS =
      List.of("SET LOCAL search_path = ''", "SET LOCAL check_function_bodies = off");

  private static final String USUAL_SETTINGS = "SET LOCAL search_path TO DEFAULT";

  private Steps() {}

  /**
   * Runs steps within the session's transaction.
   *
   * @param sql gives the statements that stand for a step
   * @param migration hears of the optional ones that are refused
   */
  static void run(
      PgSession session,
      List<SchemaStep> steps,
      Function<SchemaStep, List<String>> sql,
      SchemaMigration migration)
      throws SQLException {
    for (int from = 0; from < steps.size(); from += PER_ROUND_TRIP) {
      List<SchemaStep> some = steps.subList(from, Math.min(steps.size(), from + PER_ROUND_TRIP));
      if (some.size() == 1
          || attempt(session, some.stream().map(sql).flatMap(List::stream).toList(), true)
              != null) {
        for (SchemaStep step : some) {
          SQLException refusal = attempt(session, sql.apply(step), true);
          if (refusal != null) {
            refused(step, refusal, migration);
          }
        }
      }
    }
  }

  private static void refused(SchemaStep step, SQLException refusal, SchemaMigration migration) {
    boolean isOfIndex = step.phase() == Phase.KEY || step.phase() == Phase.INDEX;
    boolean exists = ServerErrors.is(refusal, "42P07", "42710", "42723", "42P06");
    if (isOfIndex
        && migration.request().resumes()
        && (exists || ServerErrors.is(refusal, "42P16"))) {
      // An earlier run has built it.
      return;
    } else if (step.optional()) {
      migration.noteRefused(step, ServerErrors.text(refusal));
      return;
    }
    String action = step.cannotMake();
    if (exists) {
      throw new LoadException(
          ErrorCode.TABLE_EXISTS,
          "%s: %s; migrate into an empty database%s"
              .formatted(
                  action,
                  ServerErrors.text(refusal),
                  migration.request().resumes()
                      ? ", or start anew without --resume if the source's schema has changed"
                      : ""),
          refusal);
    }
    throw failure(action, refusal);
  }

  static LoadException failure(String action, SQLException refusal) {
    if (ServerErrors.is(refusal, "53200")) {
      return new LoadException(
          ErrorCode.LIMIT_EXCEEDED,
          "%s: %s; one commit locks every table, so raise the target's max_locks_per_transaction"
              .formatted(action, ServerErrors.text(refusal)),
          refusal);
    }
    return ServerErrors.of(action, refusal);
  }

  /**
   * Runs statements, and undoes all if one fails.
   *
   * @param keeps false to undo them in any case
   * @return the refusal; null if there is none
   */
  static @Nullable SQLException attempt(PgSession session, List<String> statements, boolean keeps)
      throws SQLException {
    String undo = "ROLLBACK TO waybill_steps; RELEASE waybill_steps";
    List<String> trip = new ArrayList<>(List.of("SAVEPOINT waybill_steps"));
    trip.addAll(SETTINGS);
    try {
      for (String statement : statements) {
        trip.add(statement);
        // The driver takes all that follows such a function for a part of it.
        if (statement.contains("BEGIN ATOMIC")) {
          session.executeAll(trip, new Replies());
          trip.clear();
        }
      }
      trip.add(keeps ? USUAL_SETTINGS + "; RELEASE waybill_steps" : undo);
      session.executeAll(trip, new Replies());
      return null;
    } catch (SQLException e) {
      if (ServerErrors.meansConnectionLost(e)) {
        throw e;
      }
      // These say nothing of the statement, and it must not be left behind for them.
      if (ServerErrors.is(e, "53", "57", "58", "40", "55P03")) {
        throw failure("cannot make the schema", e);
      }
      session.execute(undo);
      return e;
    }
  }
}
