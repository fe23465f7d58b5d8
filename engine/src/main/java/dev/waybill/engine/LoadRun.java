package dev.waybill.engine;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableReport;
import dev.waybill.api.Waybill;
import dev.waybill.api.run.LoadScope;
import dev.waybill.api.run.TaskRunner;
import dev.waybill.api.source.LogSource;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.SampleMisledException;
import dev.waybill.api.source.Source;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.Publication;
import dev.waybill.api.target.Shortcuts;
import dev.waybill.api.target.TableState;
import dev.waybill.api.target.Transaction;
import dev.waybill.engine.cluster.Tasks;
import dev.waybill.engine.history.EarlierLoads;
import dev.waybill.engine.plan.Evolution;
import dev.waybill.engine.plan.Planner;
import dev.waybill.engine.plan.Resumption;
import dev.waybill.engine.rejects.RejectsFiles;
import dev.waybill.engine.repeat.ReadAgainException;
import dev.waybill.engine.request.Connectors;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.engine.request.OpenTarget;
import dev.waybill.engine.request.RunFailures;
import dev.waybill.engine.stage.ProgressListener;
import dev.waybill.engine.stage.Staging;
import dev.waybill.engine.transfer.Ledger;
import dev.waybill.files.source.UnconfirmedScans;
import dev.waybill.files.source.listing.RestartOnReplace;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One load, step by step: open, plan, stage, check, commit. */
public final class LoadRun {
  /** How often a load starts again from a better sample, before it profiles everything. */
  private static final int MOST_MENDS = 4;

  private final LoadRequest request;
  private final Function<LoadContext, OpenTarget> opener;
  private final @Nullable ProgressListener listener;
  private final LoadContext context;
  private final @Nullable JointCommit joint;
  private final String loadId;
  private final Instant started = Instant.now();
  private final long startNanos = System.nanoTime();

  /** The waybill that went into the commit, and its key in the history. */
  private record Offered(Waybill waybill, String key) {}

  private @Nullable Offered offered;
  private @Nullable Path rejectsFile;

  private @Nullable Long snapshot;
  private @Nullable Tasks cluster;
  private List<TableReport> vanished = List.of();
  private @Nullable LogSource log;
  private @Nullable Instant committed;
  private @Nullable SchemaCopy schema;

  private LoadRun(
      LoadRequest request,
      Function<LoadContext, OpenTarget> opener,
      @Nullable ProgressListener listener,
      @Nullable JointCommit joint,
      LoadContext context) {
    this.joint = joint;
    if (joint != null) {
      joint.introduce(context);
    }
    this.request = request;
    this.opener = opener;
    this.listener = listener;
    this.context = context;
    rejectsFile = request.rejectsFile();
    loadId = Objects.requireNonNullElse(request.repeat().loadId(), context.loadId());
  }

  /** Runs a load into the request's target. */
  public static Waybill run(
      LoadRequest request, @Nullable ProgressListener listener, Cancellation cancellation) {
    return run(request, listener, cancellation, null);
  }

  /** The same, perhaps as one of several that commit together. */
  public static Waybill run(
      LoadRequest request,
      @Nullable ProgressListener listener,
      Cancellation cancellation,
      @Nullable JointCommit joint) {
    return run(
        request,
        context -> Connectors.openTarget(request, !request.has(LoadRequest.Flag.DRY_RUN), context),
        listener,
        cancellation,
        joint);
  }

  /** Runs a load into a target of the caller's. */
  public static Waybill run(
      LoadRequest request,
      Function<LoadContext, OpenTarget> opener,
      @Nullable ProgressListener listener,
      Cancellation cancellation) {
    return run(request, opener, listener, cancellation, null);
  }

  private static Waybill run(
      LoadRequest request,
      Function<LoadContext, OpenTarget> opener,
      @Nullable ProgressListener listener,
      Cancellation cancellation,
      @Nullable JointCommit joint) {
    return RunFailures.reported(
        request,
        () ->
            RestartOnReplace.run(
                () ->
                    new LoadScope(request.resources(), request.rejectsFile() != null, cancellation),
                context -> new LoadRun(request, opener, listener, joint, context).run()));
  }

  private Waybill run() {
    Waybill waybill;
    try (OpenTarget target = opener.apply(context)) {
      if (request.needsHistory() || request.publishing() != null) {
        target.target().history().requireWritable();
      }
      waybill = runInto(target, new EarlierLoads(request, target, context));
    } catch (LoadException e) {
      if (request.has(LoadRequest.Flag.MIGRATE) && e.code() != ErrorCode.COMMIT_UNKNOWN) {
        throw SchemaCopy.explained(e, request.repeat().log() != null);
      }
      if (e.code() == ErrorCode.CONSTRAINT_VIOLATED && request.has(LoadRequest.Flag.SYNC)) {
        throw e.withRemedy(
            "in a sync, rather drop that constraint of the copy or make it DEFERRABLE INITIALLY DEFERRED, and give a table without a primary key a --key");
      }
      if (e.code() != ErrorCode.COMMIT_UNKNOWN || offered == null || !turnsOutCommitted(offered)) {
        throw e;
      }
      waybill = offered.waybill();
    }
    return waybill(waybill.status(), waybill.tables());
  }

  private Waybill runInto(OpenTarget target, EarlierLoads earlier) {

    if (earlier.coverRequest()) {
      return alreadyLoaded();
    }
    Source opened;
    try {
      log = request.repeat().log() == null ? null : new LogSync(request, target, context).open();
      opened = log != null ? log : Connectors.openSource(request, target, context);
    } catch (LoadException e) {
      if (e.code() != ErrorCode.CANCELLED && earlier.areRepeated()) {
        return alreadyLoaded();
      }
      throw e;
    }
    try (Source source = opened) {
      if (request.publishing() == null || !request.publishing().inPlace()) {
        return load(source, target, earlier);
      }
      return earlier.cover(
              source.tables().get(0).name(),
              InPlacePublication.name(request, source, target.target(), context))
          ? alreadyLoaded()
          : publish(InPlacePublication.plan(request, source, target.target(), context), earlier);
    }
  }

  private Waybill alreadyLoaded() {
    return waybill(Waybill.Status.ALREADY_LOADED, List.of());
  }

  /** Settles a lost reply to the commit. A missing entry proves nothing: it may yet arrive. */
  private boolean turnsOutCommitted(Offered lost) {
    try (OpenTarget again = opener.apply(context)) {
      return EarlierLoads.has(again.target().history(), lost.key(), lost.waybill());
    } catch (LoadException e) {
      return false;
    }
  }

  private Waybill publish(InPlacePublication files, EarlierLoads earlier) {
    if (request.has(LoadRequest.Flag.DRY_RUN)) {
      return waybill(Waybill.Status.DRY_RUN, List.of(files.report()));
    }
    if (files.publication().kind() == Publication.Kind.TABLE) {
      new EmptySource(request).refuse(List.of(files.report()), List.of(), true);
    }
    Waybill waybill = waybill(Waybill.Status.COMMITTED, List.of(files.report()));
    HistoryEntry entry = earlier.entry(waybill, files.states(), true);
    try (Transaction transaction = files.database().begin()) {
      transaction.publish(files.publication());
      context.cancellation().throwIfCancelled();
      offered = new Offered(waybill, entry.loadId());
      RestartOnReplace.of(context).ruleOut();
      transaction.commit(entry);
    }
    return waybill;
  }

  private Waybill load(Source source, OpenTarget target, EarlierLoads earlier) {
    if (request.cluster() != null && !request.has(LoadRequest.Flag.DRY_RUN)) {
      Tasks tasks = context.own(new Tasks(request.cluster(), request.locations(), context));
      context.shared(TaskRunner.class, TaskRunner.class, () -> tasks);
      cluster = tasks;
    }
    if (request.has(LoadRequest.Flag.RESUME) || request.has(LoadRequest.Flag.HAND_OVER)) {
      // Kept splits hold later runs to this one's plan, and a caller cannot give rows back.
      Shortcuts.of(context).ruleOutAll();
    }
    ViewCopies views = new ViewCopies(request, source, target.abilities(), earlier);
    if (request.has(LoadRequest.Flag.MIGRATE)) {
      schema = new SchemaCopy(request, context, source, log, target);
    }
    Planner planner =
        new Planner(
            request,
            context,
            schema == null ? views.otherTables() : schema.tables(),
            log,
            schema == null ? null : schema.migration(),
            target.target(),
            target.history(),
            earlier::cover);
    if (request.repeat().loadId() != null
        && planner.isAlreadyLoaded()
        && views.areAlreadyLoaded()) {
      return alreadyLoaded();
    }
    planner.announce(source.notices());
    if (schema == null) {
      planner.announce(request.selection().noticeOfViews(source.unreadViews()));
    }
    planner.announce(SchemaNotice.of(request, source, target.abilities()));
    if (request.has(LoadRequest.Flag.SYNC)) {
      vanished = earlier.vanished(planner.names());
    }
    if (request.has(LoadRequest.Flag.DRY_RUN)) {
      // The plan that is shown must be the one that a load would end with.
      Planner.Plan plan = planner.plan(ReadRequest.Evidence.EVERYTHING);
      return waybill(
          Waybill.Status.DRY_RUN,
          all(
              plan.tables().stream()
                  .map(table -> new Ledger(table, null).report(0, null, 0))
                  .map(table -> schema == null ? table : SchemaCopy.accounted(table, 0))
                  .toList(),
              plan,
              views,
              null));
    }

    ReadRequest.Evidence evidence = ReadRequest.Evidence.SAMPLE;
    UnconfirmedScans unconfirmed = UnconfirmedScans.of(context);
    if (request.has(LoadRequest.Flag.HAND_OVER)) {
      evidence = ReadRequest.Evidence.EVERYTHING;
      if (request.selection().query() != null || request.where() != null) {
        unconfirmed.allow();
      }
    }
    // With several tables, each could have all the others read again.
    boolean mends =
        cluster == null && !request.has(LoadRequest.Flag.RESUME) && source.tables().size() == 1;
    int mendsLeft = mends ? MOST_MENDS : 0;
    while (true) {
      unconfirmed.forget();
      try {
        return attempt(planner.plan(evidence), views, source, target, earlier);
      } catch (LoadException e) {
        if (planner.setAside(e) || Shortcuts.of(context).ruleOutSuspects(e)) {
          continue;
        }
        // The query may be right for the final types.
        if (e.code() == ErrorCode.CANCELLED || !unconfirmed.remain()) {
          throw e;
        }
        unconfirmed.forbid();
      } catch (SampleMisledException e) {
        if (e.isLearnt() && mendsLeft-- > 0) {
          continue;
        }
        if (evidence == ReadRequest.Evidence.EVERYTHING && !unconfirmed.remain()) {
          throw new LoadException(
              ErrorCode.SOURCE_FAILED,
              "the source changed while it was being read (%s); load it when it is complete"
                  .formatted(e.getMessage()),
              e);
        }
        unconfirmed.forbid();
        evidence = ReadRequest.Evidence.EVERYTHING;
      } catch (Evolution.TooNarrowException e) {
        // A column is widened only once, so all of its values must be seen first.
        evidence = ReadRequest.Evidence.EVERYTHING;
      } catch (Resumption.KeysRepeatException | ReadAgainException e) {
        // The table's planner knows what the next attempt must do otherwise.
      } catch (Shortcuts.FailedException e) {
        Shortcuts.of(context).ruleOut(e);
      }
    }
  }

  private Waybill attempt(
      Planner.Plan plan, ViewCopies views, Source source, OpenTarget target, EarlierLoads earlier) {
    if (log != null
        && plan.tables().isEmpty()
        && requireNonNull(request.repeat().log()).skipsIdle()
        && !log.wantsCommit()) {
      return alreadyLoaded();
    }
    try (RejectsFiles rejects = RejectsFiles.open(request, plan, loadId, context)) {
      rejectsFile = rejects == null ? null : rejects.onlyFile();
      Staging staging =
          new Staging(
              request,
              context,
              plan.tables(),
              rejects,
              schema == null ? null : schema.computedCheck(context));

      return commit(staging, plan, views, source, target, earlier, rejects);
    }
  }

  /** Keeps the rejects where they are what explains a failure. */
  private static LoadException explained(LoadException failure, @Nullable RejectsFiles rejects) {
    if (rejects != null
        && (failure.code() == ErrorCode.TOO_MANY_REJECTS || failure.code() == ErrorCode.NO_ROWS)) {
      rejects.keepRows();
    }
    return failure;
  }

  private Waybill commit(
      Staging staging,
      Planner.Plan plan,
      ViewCopies views,
      Source source,
      OpenTarget target,
      EarlierLoads earlier,
      @Nullable RejectsFiles rejects) {
    try (Transaction transaction = target.target().begin()) {
      List<TableReport> reports;
      try {
        if (cluster != null) {
          staging.runTasks(cluster, transaction, listener);
        } else if (request.has(LoadRequest.Flag.RESUME)) {
          staging.keepSplits(transaction, source.maxTables(), listener);
        }
        reports = staging.run(transaction, source.maxTables(), listener);
        views.addTo(transaction);
        if (schema != null) {
          reports = schema.finish(transaction, reports, rejects);
        }
        // A log that goes on shows that rows which are gone were deleted.
        if (log == null || log.isNew()) {
          new EmptySource(request).refuse(reports, plan.idle(), source.mayBeEmptyByAccident());
        }
      } catch (LoadException e) {
        throw explained(e, rejects);
      }
      Waybill waybill = waybill(Waybill.Status.COMMITTED, all(reports, plan, views, rejects));
      HistoryEntry entry =
          target.history() == null ? null : offer(waybill, staging, plan, target, earlier);
      transaction.onNewResult(
          (table, result) ->
              Optional.ofNullable(staging.revise(table, result))
                  .map(
                      revised ->
                          waybill(Waybill.Status.COMMITTED, all(revised, plan, views, rejects)))
                  .map(revised -> offer(revised, staging, plan, target, earlier)));
      context.cancellation().throwIfCancelled();
      RestartOnReplace.of(context).ruleOut();
      Runnable commit = () -> commit(transaction, entry);
      if (rejects == null) {
        commit.run();
      } else {
        rejects.keepWith(commit);
      }
      snapshot = transaction.snapshot();
      return offered == null ? waybill : offered.waybill();
    }
  }

  /** The history's entry for a waybill, with the states that the load leaves. */
  private HistoryEntry offer(
      Waybill waybill,
      Staging staging,
      Planner.Plan plan,
      OpenTarget target,
      EarlierLoads earlier) {
    List<TableState> states = new ArrayList<>(staging.states());
    plan.idle()
        .forEach(
            table ->
                Optional.ofNullable(table.increment().next(null, null)).ifPresent(states::add));
    if (request.has(LoadRequest.Flag.CUT_OVER)) {
      states.clear();
      states.addAll(
          LogSync.forgotten(
              Planner.states(request, context, requireNonNull(schema).tables(), target.target())));
    }
    HistoryEntry entry = earlier.entry(waybill, states, !states.isEmpty());
    offered = new Offered(waybill, entry.loadId());
    return entry;
  }

  /** The source hears of a position only once that is committed. */
  private void commit(Transaction transaction, @Nullable HistoryEntry entry) {
    Runnable commit =
        joint == null
            ? () -> transaction.commit(entry)
            : () -> joint.commit(transaction, entry, context);
    if (log == null) {
      commit.run();
      return;
    }
    log.keep();
    try {
      commit.run();
    } catch (LoadException e) {
      if (e.code() != ErrorCode.COMMIT_UNKNOWN) {
        log.abandon();
      }
      throw e;
    }
    committed = Instant.now();
    log.acknowledge();
  }

  private List<TableReport> all(
      List<TableReport> loaded,
      Planner.Plan plan,
      ViewCopies views,
      @Nullable RejectsFiles rejects) {
    List<TableReport> idle =
        plan.idle().stream()
            .map(table -> table.report(rejects == null ? null : rejects.fileOf(table.name())))
            .toList();
    return Stream.of(loaded, plan.left(), idle, vanished, views.reports())
        .flatMap(List::stream)
        .toList();
  }

  private Waybill waybill(Waybill.Status status, List<TableReport> tables) {
    return new Waybill(
        loadId,
        status,
        request.target().toString(),
        request.mode(),
        tables,
        rejectsFile,
        started,
        Duration.ofNanos(System.nanoTime() - startNanos),
        snapshot,
        log == null ? null : standing(log.status()),
        schema == null || status == Waybill.Status.ALREADY_LOADED ? null : schema.report());
  }

  private Waybill.Log standing(LogSource.Status status) {
    Instant oldest = status.oldestChange();
    Instant now = Objects.requireNonNullElseGet(committed, Instant::now);
    return new Waybill.Log(
        status.position(),
        oldest == null ? null : Duration.between(oldest.isAfter(now) ? now : oldest, now),
        status.heldBytes());
  }
}
