package dev.waybill.engine;

import static java.util.Objects.requireNonNull;

import dev.waybill.Progress;
import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import dev.waybill.api.Texts;
import dev.waybill.api.Waybill;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.SampleMisledException;
import dev.waybill.api.source.Source;
import dev.waybill.api.target.Stage;
import dev.waybill.api.target.Target;
import dev.waybill.api.target.Transaction;
import dev.waybill.engine.files.FileSource;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One load, step by step: open, plan, stage, check, commit. */
public final class LoadRun {
  private final LoadRequest request;
  private final Session session;
  private final Source source;
  private final Target target;
  private final @Nullable Consumer<Progress> listener;

  private LoadRun(
      LoadRequest request,
      Session session,
      Source source,
      Target target,
      @Nullable Consumer<Progress> listener) {
    this.request = request;
    this.session = session;
    this.source = source;
    this.target = target;
    this.listener = listener;
  }

  /** Runs a load into the request's target. */
  public static Waybill run(
      LoadRequest request, @Nullable Consumer<Progress> listener, Cancellation cancellation) {
    return run(
        request,
        session -> Connectors.openTarget(request, !request.has(LoadRequest.Flag.DRY_RUN), session),
        listener,
        cancellation);
  }

  /** Runs a load into a target of the caller's. */
  public static Waybill run(
      LoadRequest request,
      Function<Session, Target> opener,
      @Nullable Consumer<Progress> listener,
      Cancellation cancellation) {
    long start = System.nanoTime();
    return Failures.reported(
        request,
        () -> {
          String loadId;
          List<TableReport> tables;
          try (Session session =
                  new Session(request.resources(), request.rejectsFile() != null, cancellation);
              Target target = opener.apply(session);
              Source source = Connectors.openSource(request, target, session)) {
            loadId = session.context().loadId();
            tables = new LoadRun(request, session, source, target, listener).load();
          }
          return new Waybill(
              loadId,
              request.has(LoadRequest.Flag.DRY_RUN)
                  ? Waybill.Status.DRY_RUN
                  : Waybill.Status.COMMITTED,
              request.target().toString(),
              request.mode(),
              tables,
              Duration.ofNanos(System.nanoTime() - start));
        });
  }

  private List<TableReport> load() {
    ViewCopies views = new ViewCopies(request, source, target);
    Planner planner = new Planner(request, session, views.otherTables(), target);
    return Stream.concat(loadTables(planner, views).stream(), views.reports().stream()).toList();
  }

  private List<TableReport> loadTables(Planner planner, ViewCopies views) {
    if (request.has(LoadRequest.Flag.DRY_RUN)) {
      // The plan that is shown must be the one that a load would end with.
      return planner.plan(ReadRequest.Evidence.EVERYTHING).stream()
          .map(table -> new Ledger(table, null).report(0))
          .toList();
    }
    // Rows that were handed to the caller cannot be taken back for a second attempt.
    ReadRequest.Evidence evidence =
        target instanceof ResultTarget
            ? ReadRequest.Evidence.EVERYTHING
            : ReadRequest.Evidence.SAMPLE;
    try {
      return attempt(planner.plan(evidence), views, source.maxTables());
    } catch (SampleMisledException e) {
      return attempt(planner.plan(ReadRequest.Evidence.EVERYTHING), views, source.maxTables());
    }
  }

  private List<TableReport> attempt(List<PlannedTable> tables, ViewCopies views, int maxTables) {
    try (RejectsFile rejects = openRejects(tables);
        Transaction transaction = target.begin()) {
      List<TableReport> reports;
      try {
        reports = stageAll(tables, transaction, rejects, maxTables);
        views.addTo(transaction);
        if (source instanceof FileSource) {
          reports.forEach(this::requireRows);
        }
      } catch (LoadException e) {
        // The rejects are what explains these two.
        if (rejects != null
            && (e.code() == ErrorCode.TOO_MANY_REJECTS || e.code() == ErrorCode.NO_ROWS)) {
          rejects.keep();
        }
        throw e;
      }
      session.context().cancellation().throwIfCancelled();
      if (rejects != null) {
        rejects.keep();
      }
      transaction.commit();
      return reports;
    }
  }

  private @Nullable RejectsFile openRejects(List<PlannedTable> tables) {
    Path file = request.rejectsFile();
    if (file == null) {
      return null;
    }
    List<String> used = new ArrayList<>(List.of(request.target().afterScheme()));
    request.sources().forEach(location -> used.add(location.afterScheme()));
    tables.forEach(table -> used.addAll(table.scan().fileNames()));
    RejectsFile.requireApartFrom(file, used);
    return new RejectsFile(file, request.maxRejects(), session.context().loadId());
  }

  /**
   * Stages the largest tables first. One that can keep all jobs busy has them to itself; the others
   * run side by side with one job each.
   */
  private List<TableReport> stageAll(
      List<PlannedTable> tables,
      Transaction transaction,
      @Nullable RejectsFile rejects,
      int maxTables) {
    int jobs = session.context().jobs();
    FirstFailure failure = new FirstFailure();
    List<Transfer> transfers =
        tables.stream()
            .map(table -> new Transfer(table, new Ledger(table, rejects), session, failure))
            .toList();
    int sideBySide = Math.min(Math.min(jobs, maxTables), transaction.maxTables());
    long fairShare = tables.stream().mapToLong(table -> table.scan().weight()).sum() / (2L * jobs);
    Map<Transfer, TableReport> reports = new HashMap<>();
    try (ProgressReporter reporter =
        listener == null ? null : new ProgressReporter(transfers, listener)) {
      List<Transfer> small = new ArrayList<>();
      for (Transfer transfer :
          transfers.stream()
              .sorted(Comparator.comparingLong(each -> -each.table().scan().weight()))
              .toList()) {
        if (sideBySide > 1 && transfer.table().scan().weight() < fairShare) {
          small.add(transfer);
        } else {
          reports.put(transfer, stage(transfer, transaction, jobs));
        }
      }
      List<TableReport> smallReports =
          Threads.runAll(
              "table",
              small.size(),
              sideBySide,
              index -> stage(small.get(index), transaction, 1),
              failure);
      IntStream.range(0, small.size())
          .forEach(index -> reports.put(small.get(index), smallReports.get(index)));
    }
    return transfers.stream().map(transfer -> requireNonNull(reports.get(transfer))).toList();
  }

  private TableReport stage(Transfer transfer, Transaction transaction, int jobs) {
    Stage stage = transaction.stage(transfer.table().target());
    long rows = transfer.run(stage, jobs);
    for (String check : request.checks()) {
      if (!stage.holds(check)) {
        throw new LoadException(
            ErrorCode.CHECK_FAILED,
            "the check %s does not hold for the %s read for table %s, so nothing was loaded"
                .formatted(Texts.quote(check), Texts.count(rows, "row"), transfer.table().name()));
      }
    }
    return transfer.ledger().report(rows);
  }

  private void requireRows(TableReport table) {
    if (request.mode() == Mode.REPLACE
        && !table.created()
        && table.rowsLoaded() == 0
        && !request.has(LoadRequest.Flag.ALLOW_EMPTY)) {
      throw new LoadException(
          ErrorCode.NO_ROWS,
          "%s gives no rows, so replacing would empty table %s; add --allow-empty if that is meant"
              .formatted(table.source(), table.name()));
    }
  }
}
