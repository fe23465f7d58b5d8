package dev.waybill.compat.lakexpress.export;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.TableName;
import dev.waybill.api.TableReport;
import dev.waybill.api.Texts;
import dev.waybill.api.Waybill;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.compat.LoadArguments;
import dev.waybill.compat.lakexpress.credentials.PublishTarget;
import dev.waybill.compat.lakexpress.credentials.Storage;
import dev.waybill.compat.lakexpress.flags.Exit;
import dev.waybill.compat.lakexpress.flags.Operation;
import dev.waybill.compat.lakexpress.job.ExportJob;
import dev.waybill.compat.lakexpress.job.JobRun;
import dev.waybill.compat.lakexpress.job.TablePattern;
import dev.waybill.compat.lakexpress.log.RunLog;
import dev.waybill.compat.lakexpress.log.Watermark;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Takes each table of a run as far as the command asks: to its files, and on to the target. */
public final class SyncRun {
  private final JobRun run;
  private final ExportJob job;
  private final RunLog log;
  private final RunMessages messages;
  private final Cancellation cancellation;
  private final boolean exports;
  private final @Nullable PublishTarget target;
  private final Lookups lookups;
  private final TableLoads loads;
  private final Map<TableName, IncrementalTable> increments = new HashMap<>();
  private final Object publishing = new Object();
  private volatile boolean stopped;

  public SyncRun(
      JobRun run,
      ExportJob job,
      Operation command,
      RunLog log,
      RunMessages messages,
      Cancellation cancellation) {
    this.run = run;
    this.job = job;
    this.log = log;
    this.messages = messages;
    this.cancellation = cancellation;
    exports = command != Operation.PUBLISH;
    target = command == Operation.EXPORT ? null : job.target();
    lookups = new Lookups(job, cancellation);
    loads = new TableLoads(job, lookups);
  }

  /** The tables of a new run. */
  public List<JobRun.Table> choose() {
    List<TableName> names = lookups.tables();
    if (names.isEmpty()) {
      throw Exit.NOTHING_MATCHED.because(
          "no table of %s passes the filters; check --source_schema_name, --include, --exclude, --min_rows and --max_rows"
              .formatted(Location.of(job.source().location())));
    }
    job.increments().forEach(spec -> requireMatch(spec.table(), names));
    // Only a notice: this flag changes no row, and a script may pass it to several jobs.
    job.tableStreams().forEach(own -> noticeIfAbsent("--fastbcp_table_config", own.table(), names));
    Map<String, TableName> published = new HashMap<>();
    for (TableName table : job.target() == null ? List.<TableName>of() : names) {
      TableName name = job.naming().of(table, run);
      TableName twin = published.put(UniqueNames.fold(name.toString()), table);
      if (twin != null) {
        throw Exit.CONFIGURATION.because(
            "%s and %s would both be published as %s; tell them apart with {schema}, or exclude one"
                .formatted(twin, table, name));
      }
    }
    return IntStream.range(0, names.size())
        .mapToObj(i -> new JobRun.Table(i + 1, names.get(i), JobRun.Step.PENDING, 0, ""))
        .toList();
  }

  private void requireMatch(TablePattern pattern, List<TableName> names) {
    // A table may pass the row limits in one run and not in the next.
    if (!job.filter().countsRows() && names.stream().noneMatch(pattern::matches)) {
      throw Exit.CONFIGURATION.because(
          "--incremental_table names %s, which is not among the job's tables; check its name and the filters"
              .formatted(Texts.quote(pattern.toString())));
    }
    noticeIfAbsent("--incremental_table", pattern, names);
  }

  private void noticeIfAbsent(String flag, TablePattern pattern, List<TableName> names) {
    if (names.stream().noneMatch(pattern::matches)) {
      messages.notice("%s names %s, which this run does not export".formatted(flag, pattern));
    }
  }

  public List<Storage> folders(List<JobRun.Table> tables) {
    return tables.stream().map(table -> job.folder(table.name())).toList();
  }

  /** Checks the incremental specs against the source, before any table is exported. */
  public void prepare(List<JobRun.Table> tables) {
    for (JobRun.Table table : tables) {
      job.increments().stream()
          .filter(spec -> spec.table().matches(table.name()))
          .findFirst()
          .ifPresent(
              spec ->
                  increments.put(table.name(), IncrementalTable.of(spec, table.name(), lookups)));
    }
  }

  /** Prints the loads that {@link #execute} would run now. */
  public void print(List<JobRun.Table> tables) {
    for (JobRun.Table table : tables) {
      TableName name = table.name();
      Optional<Watermark> mark = log.watermark(job.folder(name));
      if (needsExport(table)) {
        IncrementalTable increment = increments.get(name);
        if (increment == null) {
          messages.result(loads.export(name).toString());
        } else {
          IncrementalTable.NextExport next = increment.next(mark, run, lookups);
          messages.result(loads.export(increment, next).toString());
          mark = Optional.of(next.before());
        }
      }
      if (target != null && (needsExport(table) || needsPublishing(table))) {
        messages.result(publication(name, mark, target).toString());
      }
    }
  }

  /** Throws unless every table was exported and, if asked for, published. */
  public void execute(List<JobRun.Table> tables) {
    messages.progress(
        "run %s of %s: %s to %s%s"
            .formatted(
                run.id(),
                run.syncId(),
                Texts.count(tables.size(), "table"),
                job.root(),
                target == null ? "" : ", published in " + target));
    List<JobRun.Table> results = List.of();
    Exit.Failure failure;
    JobRun.Status status = JobRun.Status.FAILED;
    try {
      results = advanceAll(tables);
      if (cancellation.isCancelled()) {
        throw new LoadException(
            ErrorCode.CANCELLED,
            "run %s was cancelled, and its finished tables stay; resume it".formatted(run.id()));
      }
      failure = failure(results);
      status = failure == null ? JobRun.Status.COMPLETED : status;
    } finally {
      log.update(run, status);
    }
    if (failure != null) {
      throw failure;
    }
    messages.progress(
        "run %s completed: %s, %s"
            .formatted(
                run.id(),
                Texts.count(results.size(), "table"),
                Texts.count(results.stream().mapToLong(JobRun.Table::rows).sum(), "row")));
  }

  private List<JobRun.Table> advanceAll(List<JobRun.Table> tables) {
    ExecutorService workers = Executors.newFixedThreadPool(job.tablesAtOnce());
    try {
      List<CompletableFuture<JobRun.Table>> results =
          tables.stream()
              .map(table -> CompletableFuture.supplyAsync(() -> advance(table), workers))
              .toList();
      // Waits for all, so that no load outlives the command.
      CompletableFuture.allOf(results.toArray(CompletableFuture<?>[]::new)).join();
      return results.stream().map(CompletableFuture::join).toList();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    } finally {
      workers.shutdown();
    }
  }

  private JobRun.Table advance(JobRun.Table start) {
    if (stopped || cancellation.isCancelled()) {
      return start;
    }
    JobRun.Table table = start;
    try {
      if (needsExport(table)) {
        table = record(table.at(JobRun.Step.EXPORTED, export(table.name()), ""));
        messages.progress(
            "%s: exported %s".formatted(table.name(), Texts.count(table.rows(), "row")));
      }
      // Publish straight away: the export has removed the files that the old view reads.
      if (target != null && needsPublishing(table)) {
        table =
            record(table.at(JobRun.Step.PUBLISHED, table.rows(), publish(table.name(), target)));
        messages.progress("%s: published as %s".formatted(table.name(), table.detail()));
      }
      return table;
    } catch (LoadException e) {
      boolean exported = table.step().isExported();
      if (!exported && !job.continues()) {
        stopped = true;
      }
      String cause = cancellation.isCancelled() ? "cancelled" : e.getMessage();
      messages.error(
          "%s: not %s: %s".formatted(table.name(), exported ? "published" : "exported", cause));
      return record(
          table.at(
              exported ? JobRun.Step.PUBLISH_FAILED : JobRun.Step.FAILED, table.rows(), cause));
    } catch (RuntimeException e) {
      stopped = true;
      throw e;
    }
  }

  private boolean needsExport(JobRun.Table table) {
    return exports && !table.step().isExported();
  }

  private boolean needsPublishing(JobRun.Table table) {
    return table.step().isExported() && (!exports || table.step() != JobRun.Step.PUBLISHED);
  }

  private JobRun.Table record(JobRun.Table table) {
    log.update(run, table);
    return table;
  }

  /** Returns the number of rows. */
  private long export(TableName table) {
    Storage folder = job.folder(table);
    IncrementalTable increment = increments.get(table);
    if (increment == null) {
      log.forget(folder);
      return load(table, loads.export(table));
    }
    try {
      return exportNew(increment, folder);
    } catch (LoadException e) {
      // The load's own remedies are options that this command lacks.
      throw e.code() == ErrorCode.COLUMN_MISMATCH
          ? new LoadException(
              e.code(),
              e.getMessage().replaceFirst(";[^;]*$", "")
                  + "; its files have other columns than the source, so run the job once without its --incremental_table")
          : e;
    }
  }

  private long exportNew(IncrementalTable increment, Storage folder) {
    IncrementalTable.NextExport next = increment.next(log.watermark(folder), run, lookups);
    long rows = load(increment.table(), loads.export(increment, next));
    log.save(folder, run, rows == 0 ? next.before() : increment.after(next, lookups));
    return rows;
  }

  /** Returns the published name. One table at a time, as a database file has one writer. */
  private String publish(TableName table, PublishTarget into) {
    Storage folder = job.folder(table);
    Optional<Watermark> mark = log.watermark(folder);
    synchronized (publishing) {
      load(table, publication(table, mark, into));
    }
    mark.ifPresent(known -> log.save(folder, run, known.published(publishedAs(table, into))));
    return job.naming().of(table, run).toString();
  }

  private LoadArguments publication(TableName table, Optional<Watermark> mark, PublishTarget into) {
    TableName name = job.naming().of(table, run);
    IncrementalTable increment = increments.get(table);
    return increment == null || mark.isEmpty()
        ? loads.publish(table, name, into)
        : loads.publish(
            increment,
            mark.get(),
            mark.get().publishedAs().equals(publishedAs(table, into)),
            name,
            into);
  }

  /** Names the table that new files are appended to. If it changes, all files are published. */
  private String publishedAs(TableName table, PublishTarget into) {
    IncrementalTable increment = increments.get(table);
    boolean appends = increment != null && !increment.spec().merges() && !job.views();
    return appends ? into.id() + " " + job.naming().of(table, run) : "";
  }

  private long load(TableName table, LoadArguments arguments) {
    messages.debug(arguments.toString());
    Waybill waybill = arguments.toLoad().cancellation(cancellation).run();
    for (TableReport loaded : waybill.tables()) {
      loaded.notices().forEach(notice -> messages.notice(table + ": " + notice));
    }
    return waybill.rowsLoaded();
  }

  private Exit.@Nullable Failure failure(List<JobRun.Table> tables) {
    long missing = tables.stream().filter(table -> !table.step().isExported()).count();
    long unpublished =
        tables.stream().filter(table -> table.step() == JobRun.Step.PUBLISH_FAILED).count();
    if (missing == 0 && (unpublished == 0 || target == null)) {
      return null;
    }
    Exit exit =
        missing == 0
            ? Exit.PUBLISH_FAILED
            : missing == tables.size() ? Exit.ALL_TABLES_FAILED : Exit.SOME_TABLES_FAILED;
    return exit.because(
        "run %s has not %s %s of %s; mend the cause, and resume it"
            .formatted(
                run.id(),
                missing == 0 ? "published" : "exported",
                missing == 0 ? unpublished : missing,
                Texts.count(tables.size(), "table")));
  }
}
