package dev.waybill.engine.request;

import dev.waybill.api.Ability;
import dev.waybill.api.Deletes;
import dev.waybill.api.Location;
import dev.waybill.api.Mode;
import dev.waybill.api.connector.Abilities;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.engine.request.LoadRequest.Flag;
import dev.waybill.files.source.listing.FileFinder;

/** Refuses, before anything is opened, what a request needs and its connectors cannot do. */
public final class AbilityRules {
  private final LoadRequest request;
  private final Abilities target;

  private AbilityRules(LoadRequest request, Abilities target) {
    this.request = request;
    this.target = target;
  }

  public static void require(LoadRequest request, Abilities target) {
    AbilityRules rules = new AbilityRules(request, target);
    if (request.cluster() != null) {
      rules.requireCluster();
    }
    rules.requireOfTarget();
    if (request.has(Flag.RESUME)) {
      rules.requireResumable();
    }
    rules.requireLakes();
  }

  private void requireOfTarget() {
    if (request.has(Flag.MIGRATE)) {
      need(
          Ability.MIGRATE,
          "a migration",
          "is not PostgreSQL, MySQL, MariaDB, SQLite or a DuckDB file; copy the rows alone with waybill load");
    }
    if (request.publishing() != null) {
      need(
          Ability.PUBLISH,
          "--publish",
          "is neither a DuckDB file nor MotherDuck; leave out --via and --publish to load it directly");
    }
    if (request.has(Flag.REMOTE) || request.has(Flag.SEND_CREDENTIALS)) {
      OptionRules.refuseIf(
          !target.has(Ability.REMOTE),
          "--remote and --send-credentials are for MotherDuck as the target; leave them out, or load --to md:DATABASE");
    }
    OptionRules.refuseIf(
        !request.outputOptions().isDefault() && !target.has(Ability.FILE_LAYOUT),
        "--partition-by, --compression and --file-size are for files, and %s is none; leave them out, or name a folder, as in --to exports/"
            .formatted(request.target()));
    // Where a sync cannot merge, it replaces.
    boolean mirrors =
        request.has(Flag.SYNC) && request.mode() == Mode.MERGE && request.deletes() == Deletes.HARD;
    if (request.mode().isKeyed() && !mirrors) {
      need(
          Ability.MERGE,
          request.has(Flag.SYNC) && request.mode() == Mode.MERGE
              ? "--deletes"
              : "--mode " + request.mode().label(),
          "cannot change rows in place; load into a database or a lake");
    }
    if (request.repeat().replaceWhere() != null) {
      need(
          Ability.REPLACE_SOME,
          "--replace-where",
          "is only ever written whole; load into a database, a lake or a folder");
    }
    if (request.has(Flag.SYNC)) {
      need(Ability.HISTORY, "a sync", "keeps no history; sync into a database, a lake or a folder");
    }
    if (request.has(Flag.EVOLVE)) {
      need(
          Ability.EVOLVE,
          "--evolve",
          "cannot change a table in the load's own commit; load into a database or a lake");
    }
    if (request.needsHistory()) {
      String option =
          request.repeat().loadId() != null
              ? "--load-id"
              : request.repeat().cursor() != null ? "--cursor" : "--new-files";
      need(Ability.HISTORY, option, "keeps no history; load into a database or a lake");
    }
  }

  private void requireResumable() {
    need(
        Ability.RESUME,
        "--resume",
        "cannot keep finished parts out of sight; load into a database or a lake");
    refuseWith(
        "--resume",
        request.has(Flag.REMOTE),
        "--remote, where the service reads all files in one statement; leave one of them out");
    refuseWith(
        "--resume",
        request.sources().isEmpty(),
        "a query or rows in memory as the only source, whose changes cannot be seen; name the files or the database as the source");
    refuseWith(
        "--resume", readsPipe(), "a pipe, which cannot be read again; save it to a file first");
    refuseWith(
        "--resume",
        request.table() != null && NameTokens.changesEachRun(request.table()),
        "{date}, {timestamp} or {uuid} in --table, as the next run would look for another table; spell the name out");
    needOfSource(
        Ability.REREAD,
        "--resume",
        "need not give the same rows twice; load what is new with --cursor");
  }

  private void requireCluster() {
    need(
        Ability.CLUSTER_WRITE,
        "--spark",
        "tasks cannot write side by side; load into a folder of Parquet files, a DuckLake or an Iceberg table, or into DuckDB or MotherDuck with --via and --publish");
    refuseWith(
        "--spark",
        request.mode().isKeyed() || request.repeat().cursor() != null,
        "--mode merge or --cursor, which need all rows in one place; append to another table and merge from there, or load without --spark");
    refuseWith(
        "--spark",
        request.has(Flag.RESUME),
        "--resume; leave that out, as Spark itself repeats the tasks that fail");
    refuseWith(
        "--spark",
        request.sources().isEmpty(),
        "a query or rows in memory as the only source, which only this process can read; name the files or the database as the source");
    refuseWith(
        "--spark",
        readsPipe(),
        "a pipe, which only this process can read; save it to a file first");
    needOfSource(
        Ability.CLUSTER_READ,
        "--spark",
        "tasks cannot read in parts; export it to Parquet first, or load without --spark");
  }

  private void requireLakes() {
    LakeOptions lake = request.lake();
    String remedy = "; name one, as in ducklake:shop.ducklake";
    OptionRules.refuseIf(
        lake.at() != null && !Connectors.sourceCan(request, Ability.TIME_TRAVEL),
        "--at is for a lake as the source" + remedy);
    OptionRules.refuseIf(
        (lake.author() != null || lake.message() != null) && !target.has(Ability.COMMIT_MESSAGE),
        "--author and --message are for a lake as the target" + remedy);
    if (lake.dataPath() != null && !Connectors.sourceCan(request, Ability.DATA_PATH)) {
      need(Ability.DATA_PATH, "--data-path", "is no lake" + remedy);
    }
  }

  private boolean readsPipe() {
    return request.sources().stream().anyMatch(FileFinder::isStream);
  }

  /** Refuses an option, for the connector's own reason or else for this one. */
  private void need(Ability ability, String option, String otherwise) {
    need(target, request.target(), ability, option, otherwise);
  }

  private void needOfSource(Ability ability, String option, String otherwise) {
    Location source = request.sources().get(0);
    need(Connectors.abilities(source), source, ability, option, otherwise);
  }

  private static void need(
      Abilities abilities, Location location, Ability ability, String option, String otherwise) {
    refuseWith(
        option,
        !abilities.has(ability),
        location + ", which " + abilities.obstacles().getOrDefault(ability, otherwise));
  }

  private static void refuseWith(String option, boolean wrong, String obstacle) {
    OptionRules.refuseIf(wrong, option + " does not work with " + obstacle);
  }
}
