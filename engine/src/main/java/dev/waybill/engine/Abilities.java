package dev.waybill.engine;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.target.Ability;
import dev.waybill.api.target.HistoryKeeper;
import dev.waybill.api.target.PartKeeper;
import dev.waybill.api.target.Target;
import dev.waybill.engine.files.FileSource;
import java.util.stream.Stream;

/** Refuses, before any row moves, what a request needs and its target cannot do. */
final class Abilities {
  private Abilities() {}

  static void require(LoadRequest request, Target target) {
    if (request.publishing() == null) {
      RemoteReader.requireIfAsked(request, target);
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
    if (request.has(LoadRequest.Flag.RESUME)) {
      requireResumable(request, target);
    }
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
    if (target instanceof HistoryKeeper keeper
        && (request.isIncremental()
            || request.repeat().loadId() != null
            || request.publishing() != null)) {
      keeper.requireHistory();
    }
  }

  private static void requireResumable(LoadRequest request, Target target) {
    refuseIf(
        !(target instanceof PartKeeper),
        "--resume",
        "cannot keep finished parts out of sight",
        request);
    String obstacle = null;
    if (request.has(LoadRequest.Flag.REMOTE)) {
      obstacle =
          "--remote, where the service reads all files in one statement; leave one of them out";
    } else if (request.sources().isEmpty()) {
      obstacle =
          "a query or rows in memory as the only source, whose changes cannot be seen; name the files or the database as the source";
    } else if (request.sources().stream().anyMatch(FileSource::isStream)) {
      obstacle = "a pipe, which cannot be read again; save it to a file first";
    } else if (request.table() != null
        && Stream.of("{date}", "{timestamp}", "{uuid}").anyMatch(request.table()::contains)) {
      obstacle =
          "{date}, {timestamp} or {uuid} in --table, as the next run would look for another table; spell the name out";
    }
    if (obstacle != null) {
      throw new LoadException(ErrorCode.INVALID_OPTION, "--resume does not work with " + obstacle);
    }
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
