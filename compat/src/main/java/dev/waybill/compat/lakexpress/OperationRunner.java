package dev.waybill.compat.lakexpress;

import dev.waybill.api.Cancellation;
import dev.waybill.api.Texts;
import dev.waybill.compat.lakexpress.credentials.Credentials;
import dev.waybill.compat.lakexpress.credentials.Storage;
import dev.waybill.compat.lakexpress.export.RunMessages;
import dev.waybill.compat.lakexpress.export.SyncRun;
import dev.waybill.compat.lakexpress.flags.Exit;
import dev.waybill.compat.lakexpress.flags.LakeXpressFlags;
import dev.waybill.compat.lakexpress.flags.Operation;
import dev.waybill.compat.lakexpress.job.ExportJob;
import dev.waybill.compat.lakexpress.job.JobRun;
import dev.waybill.compat.lakexpress.log.LogDatabase;
import dev.waybill.compat.lakexpress.log.RunLog;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Carries out a command whose flags have been read. */
record OperationRunner(
    Operation command,
    LakeXpressFlags flags,
    Credentials credentials,
    LogDatabase database,
    RunMessages report,
    Cancellation cancellation) {
  private static final int MOST_RUNS_SHOWN = 20;

  void run() {
    switch (command) {
      case FLAT -> flat();
      case CONFIG_CREATE -> create();
      case CONFIG_LIST -> list();
      case CONFIG_DELETE -> delete();
      case SYNC, EXPORT, PUBLISH -> sync();
      case STATUS -> status();
      case CLEANUP -> cleanUp();
      case LOG_INIT -> initialise(new RunLog(database));
      case LOG_TRUNCATE -> ifConfirmed("emptied the log in " + database, RunLog::truncate);
      case LOG_DROP -> ifConfirmed("dropped the log in " + database, RunLog::drop);
    }
  }

  private void flat() {
    String mode = flags.choice("log_db_mode", "preserve", "truncate", "drop");
    if (!mode.equals("preserve") && (flags.has("resume") || flags.has("print-command"))) {
      throw LakeXpressFlags.usage(
          "--log_db_mode %s does not go with --resume or --print-command".formatted(mode));
    }
    LakeXpressFlags settings = flags.ofJob();
    if (flags.has("resume")) {
      RunLog log = new RunLog(database);
      JobRun run = log.run(flags.required("resume"));
      requireSameFlags(run, settings);
      resume(run, log);
      return;
    }
    if (flags.has("init_db")) {
      initialise(cleared(mode));
      return;
    }
    ExportJob job = job(settings);
    String id = newId("flat-" + RunLog.digest(RunLog.json(settings)).substring(0, 8));
    start(JobRun.start(id, settings), job, cleared(mode));
  }

  private static void requireSameFlags(JobRun run, LakeXpressFlags settings) {
    for (String name : settings.values().keySet()) {
      if (!settings.all(name).equals(run.settings().all(name))) {
        throw Exit.USAGE.because(
            "--%s differs from that of run %s; leave it out to resume with the run's own"
                .formatted(name, run.id()));
      }
    }
  }

  private RunLog cleared(String mode) {
    RunLog log = new RunLog(database);
    if (mode.equals("truncate")) {
      log.truncate();
    } else if (mode.equals("drop")) {
      log.drop();
      return new RunLog(database);
    }
    return log;
  }

  private void initialise(RunLog log) {
    report.result(
        "the log in %s is ready, with %s"
            .formatted(database, Texts.count(log.syncs().size(), "job")));
  }

  private ExportJob job(LakeXpressFlags settings) {
    ExportJob job = ExportJob.of(settings, credentials);
    if (job.target() != null && database.isFileOf(job.target())) {
      throw Exit.CONFIGURATION.because(
          "the log database and the publish target are one DuckDB file; give the log a file of its own");
    }
    credentials.notices().forEach(report::notice);
    settings.notices().forEach(report::notice);
    return job;
  }

  private String newId(String otherwise) {
    String id = flags.text("sync_id", otherwise);
    if (!id.matches("[A-Za-z0-9_-]{1,64}")) {
      throw Exit.USAGE.because(
          "--sync_id %s is no valid id; use 1 to 64 letters, digits, dashes and underscores"
              .formatted(Texts.quote(id)));
    }
    return id;
  }

  private void create() {
    LakeXpressFlags settings = flags.ofJob();
    job(settings);
    String id = newId(UUID.randomUUID().toString());
    RunLog log = new RunLog(database);
    if (log.sync(id).isPresent()) {
      throw Exit.CONFIGURATION.because(
          "the job %s exists already; choose another --sync_id, or remove it with config delete"
              .formatted(id));
    }
    log.add(new RunLog.Sync(id, flags.text("env_name", "default"), settings));
    report.result("sync_id: " + id);
  }

  private void list() {
    for (RunLog.Sync sync : new RunLog(database).syncs()) {
      if (sync.environment().equals(flags.text("env_name", sync.environment()))) {
        report.result(
            "%s  %s  %s".formatted(sync.id(), sync.environment(), RunLog.json(sync.settings())));
      }
    }
  }

  private void delete() {
    String id = stored(new RunLog(database)).id();
    ifConfirmed(
        "deleted the job %s with its runs and watermarks, and kept its files".formatted(id),
        log -> log.deleteSync(id));
  }

  private void ifConfirmed(String deed, Consumer<RunLog> action) {
    if (flags.has("confirm")) {
      action.accept(new RunLog(database));
    }
    report.result(flags.has("confirm") ? deed : "with --confirm this would have " + deed);
  }

  private RunLog.Sync stored(RunLog log) {
    String id = flags.required("sync_id");
    return log.sync(id)
        .orElseThrow(
            () ->
                Exit.CONFIGURATION.because(
                    "the log has no job %s; config list shows those that it has"
                        .formatted(Texts.quote(id))));
  }

  private void sync() {
    RunLog log = new RunLog(database);
    if (command != Operation.PUBLISH && !flags.has("resume")) {
      if (flags.has("run_id")) {
        throw LakeXpressFlags.usage("--run_id names a run to go on with, and needs --resume");
      }
      RunLog.Sync sync = stored(log);
      start(JobRun.start(sync.id(), sync.settings()), job(sync.settings()), log);
    } else if (flags.has("run_id")) {
      resume(named(log), log);
    } else {
      String id = stored(log).id();
      resume(
          log.runs(id).stream()
              .filter(
                  run ->
                      command != Operation.PUBLISH
                          || log.tables(run).stream().allMatch(table -> table.step().isExported()))
              .findFirst()
              .orElseThrow(
                  () ->
                      Exit.NO_SUCH_RUN.because(
                          "the job %s has no run to go on with; start one with sync"
                              .formatted(id))),
          log);
    }
  }

  private JobRun named(RunLog log) {
    JobRun run = log.run(flags.required("run_id"));
    if (!run.syncId().equals(flags.text("sync_id", run.syncId()))) {
      throw Exit.NO_SUCH_RUN.because(
          "run %s belongs to the job %s; leave out --sync_id".formatted(run.id(), run.syncId()));
    }
    return run;
  }

  private void start(JobRun run, ExportJob job, RunLog log) {
    SyncRun sync = new SyncRun(run, job, command, log, report, cancellation);
    List<JobRun.Table> tables = sync.choose();
    work(run, sync, () -> tables, log, () -> log.add(run, tables));
  }

  private void resume(JobRun run, RunLog log) {
    ExportJob job = job(run.settings());
    if (command == Operation.PUBLISH && job.target() == null) {
      throw Exit.CONFIGURATION.because(
          "the job %s has no --publish_target; create one that has".formatted(run.syncId()));
    }
    SyncRun sync = new SyncRun(run, job, command, log, report, cancellation);
    work(run, sync, () -> log.tables(run), log, () -> log.update(run, JobRun.Status.RUNNING));
  }

  /** Asks for the tables again under the lock, as another process may have advanced them. */
  private void work(
      JobRun run, SyncRun sync, Supplier<List<JobRun.Table>> tables, RunLog log, Runnable begin) {
    sync.prepare(tables.get());
    if (flags.has("print-command")) {
      sync.print(tables.get());
      return;
    }
    report.open(run);
    List<Storage> folders = sync.folders(tables.get());
    // So that a lock never names a run that the log lacks, which cleanup could not release.
    database.atomically(
        () -> {
          log.lock(run, folders);
          begin.run();
        });
    try {
      sync.execute(tables.get());
    } finally {
      log.unlock(run);
    }
  }

  private void status() {
    RunLog log = new RunLog(database);
    List<JobRun> runs = flags.has("run_id") ? List.of(named(log)) : log.runs(flags.text("sync_id"));
    if (runs.isEmpty()) {
      report.result(
          flags.has("sync_id") ? "the job %s has no runs".formatted(stored(log).id()) : "no runs");
    }
    for (JobRun run : runs.subList(0, Math.min(runs.size(), MOST_RUNS_SHOWN))) {
      List<JobRun.Table> tables = log.tables(run);
      report.result(
          "run %s of %s: %s, started %s, exported %s of %s, %s"
              .formatted(
                  run.id(),
                  run.syncId(),
                  JobRun.label(run.status()),
                  run.started(),
                  tables.stream().filter(table -> table.step().isExported()).count(),
                  Texts.count(tables.size(), "table"),
                  Texts.count(tables.stream().mapToLong(JobRun.Table::rows).sum(), "row")));
      if (flags.has("verbose") || flags.has("run_id")) {
        for (JobRun.Table table : tables) {
          report.result(
              "  %s: %s, %s%s"
                  .formatted(
                      table.name(),
                      JobRun.label(table.step()),
                      Texts.count(table.rows(), "row"),
                      table.detail().isEmpty() ? "" : ", " + table.detail()));
        }
      }
    }
    if (runs.size() > MOST_RUNS_SHOWN) {
      report.result("and " + Texts.count(runs.size() - MOST_RUNS_SHOWN, "earlier run"));
    }
  }

  private void cleanUp() {
    String status = flags.choice("status", "failed", "running");
    String age = flags.text("older-than", "0m");
    if (!age.matches("[0-9]{1,6}[dhm]")) {
      throw Exit.USAGE.because(
          "--older-than %s is no age; give one such as 7d, 24h or 30m".formatted(Texts.quote(age)));
    }
    Instant limit = Instant.now().minus(Duration.parse((age.endsWith("d") ? "P" : "PT") + age));
    RunLog log = new RunLog(database);
    for (JobRun run : log.runs(flags.required("sync_id"))) {
      boolean chosen =
          flags.has("status")
              ? JobRun.label(run.status()).equals(status)
              : run.status() != JobRun.Status.COMPLETED;
      if (chosen && !run.started().isAfter(limit)) {
        if (!flags.has("dry-run")) {
          log.delete(run);
        }
        report.result(
            "%s the %s run %s"
                .formatted(
                    flags.has("dry-run") ? "would remove" : "removed",
                    JobRun.label(run.status()),
                    run.id()));
      }
    }
  }
}
