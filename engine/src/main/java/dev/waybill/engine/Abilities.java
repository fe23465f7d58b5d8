package dev.waybill.engine;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.target.Ability;
import dev.waybill.api.target.HistoryKeeper;
import dev.waybill.api.target.Target;

/** Refuses, before any row moves, what a request needs and its target cannot do. */
final class Abilities {
  private Abilities() {}

  static void require(LoadRequest request, Target target) {
    if ((request.has(LoadRequest.Flag.REMOTE) || request.has(LoadRequest.Flag.SEND_CREDENTIALS))
        && !(target instanceof RemoteReader)) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "--remote and --send-credentials are for MotherDuck as the target; leave them out, or load --to md:DATABASE");
    }
    refuseIf(
        request.mode() == Mode.MERGE && !target.abilities().contains(Ability.MERGE),
        "--mode merge",
        "cannot change rows in place",
        request);
    refuseIf(
        request.has(LoadRequest.Flag.EVOLVE) && !target.abilities().contains(Ability.EVOLVE),
        "--evolve",
        "cannot change a table in the load's own commit",
        request);
    String needsHistory =
        request.repeat().loadId() != null
            ? "--load-id"
            : request.repeat().cursor() != null ? "--cursor" : "--new-files";
    refuseIf(
        (request.isIncremental() || request.repeat().loadId() != null)
            && !(target instanceof HistoryKeeper),
        needsHistory,
        "keeps no history",
        request);
  }

  private static void refuseIf(boolean lacking, String option, String reason, LoadRequest request) {
    if (lacking) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "%s does not work with %s, which %s; load into DuckDB, PostgreSQL or a DuckLake first"
              .formatted(option, request.target(), reason));
    }
  }
}
