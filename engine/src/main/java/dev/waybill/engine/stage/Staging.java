package dev.waybill.engine.stage;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.TableName;
import dev.waybill.api.TableReport;
import dev.waybill.api.Texts;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.concurrent.FirstFailure;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.api.target.StagedTable;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.TableState;
import dev.waybill.api.target.Transaction;
import dev.waybill.api.target.Write;
import dev.waybill.api.target.WriteResult;
import dev.waybill.engine.cluster.Tasks;
import dev.waybill.engine.plan.PlannedTable;
import dev.waybill.engine.rejects.Rejects;
import dev.waybill.engine.repeat.DeleteScope;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.engine.transfer.Ledger;
import dev.waybill.engine.transfer.Transfer;
import dev.waybill.sql.DuckDb;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Stages and checks all tables of one attempt, sharing the jobs among them. */
public final class Staging {
  /** A table of less weight is one task for DuckDB, which no second thread can share. */
  private static final long TINY_WEIGHT = 1 << 20;

  private final LoadRequest request;
  private final LoadContext context;
  private final @Nullable Rejects rejects;
  private final FirstFailure failure = new FirstFailure();
  private final List<Transfer> transfers;
  private final Map<Transfer, TableReport> reports = new ConcurrentHashMap<>();
  private final Map<Transfer, ResumedSplits> kept = new LinkedHashMap<>();
  private final @Nullable ComputedCheck computed;
  private @Nullable ClusterStaging spread;

  public Staging(
      LoadRequest request,
      LoadContext context,
      List<PlannedTable> tables,
      @Nullable Rejects rejects,
      @Nullable ComputedCheck computed) {
    this.computed = computed;
    this.request = request;
    this.context = context;
    this.rejects = rejects;
    transfers =
        tables.stream()
            .map(table -> new Transfer(table, new Ledger(table, rejects), context, failure))
            .toList();
    if (request.has(LoadRequest.Flag.RESUME)) {
      transfers.forEach(
          transfer ->
              kept.put(transfer, new ResumedSplits(transfer.table(), transfer.ledger(), context)));
    }
  }

  /** With {@code --resume}, has the target keep every split that it lacks, before {@link #run}. */
  public void keepSplits(
      Transaction transaction, int sourceTablesAtOnce, @Nullable ProgressListener listener) {
    int jobs = context.jobs();
    int atOnce = Math.min(jobs, sourceTablesAtOnce);
    List<ResumedSplits.Missing> missing = new ArrayList<>();
    for (ResumedSplits table : kept.values()) {
      missing.addAll(table.missing(rejects, failure));
      atOnce = Math.min(atOnce, table.stageIn(transaction));
    }
    int jobsEach = jobs / Math.max(1, Math.min(atOnce, missing.size()));
    try (ProgressReporter reporter =
        listener == null || missing.isEmpty()
            ? null
            : new ProgressReporter(
                missing.stream().map(ResumedSplits.Missing::transfer).toList(), listener)) {
      sideBySide("split", missing, atOnce, split -> split.table().write(split, jobsEach));
    }
  }

  /** With {@code --spark}, has the cluster write what it can, before {@link #run} does the rest. */
  public void runTasks(
      Tasks cluster, Transaction transaction, @Nullable ProgressListener listener) {

    spread = new ClusterStaging(request, cluster, rejects);
    try (ProgressReporter reporter =
        listener == null ? null : new ProgressReporter(transfers, listener)) {
      spread.run(transfers, transaction);
    }
  }

  /**
   * Stages the largest tables first, unless the target needs another order. One that can keep all
   * jobs busy has them to itself; the others run side by side with one job each.
   */
  public List<TableReport> run(
      Transaction transaction, int sourceTablesAtOnce, @Nullable ProgressListener listener) {
    int jobs = context.jobs();
    List<Transfer> inOrder = inOrder(transaction);
    int sideBySide = Math.min(Math.min(jobs, sourceTablesAtOnce), transaction.maxTables());
    long fairShare = transfers.stream().mapToLong(Transfer::weight).sum() / (2L * jobs);
    try (ProgressReporter reporter =
        listener == null || !kept.isEmpty() ? null : new ProgressReporter(transfers, listener)) {
      Predicate<Transfer> isSmall = transfer -> transfer.weight() < fairShare;
      if (sideBySide > 1) {
        inOrder.stream()
            .filter(isSmall.negate())
            .forEach(transfer -> stage(transaction, transfer, jobs));
        sideBySide(
            "table",
            inOrder.stream().filter(isSmall).toList(),
            sideBySide,
            transfer -> stage(transaction, transfer, 1));
      } else {
        boolean readsAhead =
            Math.min(jobs, sourceTablesAtOnce) > 1 && kept.isEmpty() && spread == null;
        inTurn(
            transaction,
            inOrder,
            transfer -> readsAhead && isSmall.test(transfer) && transfer.mayOpenEarly());
      }
    }
    return reports();
  }

  /** For a target that takes one table at a time. Meanwhile the source starts on the next. */
  private void inTurn(Transaction transaction, List<Transfer> tables, Predicate<Transfer> early) {
    // One thread, so that the tables get the source's connections in their order.
    ExecutorService reader = Executors.newSingleThreadExecutor(Threads.named("reader"));
    try (Closer closer = new Closer()) {
      List<Boolean> opensEarly = tables.stream().map(early::test).toList();
      int firstTiny = tables.size();
      while (firstTiny > 0 && isTinyAndNew(tables.get(firstTiny - 1))) {
        firstTiny--;
      }
      for (int i = 0; i < tables.size(); i++) {
        if (i + 1 < tables.size() && opensEarly.get(i) && opensEarly.get(i + 1)) {
          tables.get(i).openEarly(reader);
          tables.get(i + 1).openEarly(reader);
        }
        stage(transaction, tables.get(i), context.jobs());
        if (i == firstTiny && i + 1 < tables.size() && tables.get(i).filledDuckDbTable()) {
          // Handing each statement to another thread costs more than the statement.
          closer.add(DuckDb.of(context).onCallersThread());
        }
      }
    } finally {
      reader.shutdown();
      tables.forEach(Transfer::closeUnread);
    }
  }

  private static boolean isTinyAndNew(Transfer transfer) {
    return transfer.weight() > 0
        && transfer.weight() < TINY_WEIGHT
        && transfer.mayOpenEarly()
        && transfer.table().target().request().existing() == null;
  }

  private List<Transfer> inOrder(Transaction transaction) {
    Map<TableName, Transfer> byName = new LinkedHashMap<>();
    transfers.stream()
        .sorted(Comparator.comparingLong(Transfer::weight).reversed())
        .forEach(transfer -> byName.put(transfer.table().name(), transfer));
    return transaction.prepare(List.copyOf(byName.keySet())).stream()
        .map(name -> requireNonNull(byName.get(name)))
        .toList();
  }

  /**
   * One failure stops all. It is thrown as its transfer has explained it, not as its reader did.
   */
  private <T> void sideBySide(String role, List<T> items, int threads, Consumer<T> action) {
    Threads.forEach(
        role,
        items,
        threads,
        item -> {
          try {
            action.accept(item);
          } catch (RuntimeException | Error e) {
            failure.record(e);
            throw e;
          }
        });
  }

  private Splits splitsOf(Transaction transaction, Transfer transfer, int jobs) {
    Splits written = spread == null ? kept.get(transfer) : spread.splitsOf(transfer);
    return written != null
        ? written
        : new ThreadSplits(transfer, transaction.stage(transfer.table().target()), jobs, context);
  }

  private void stage(Transaction transaction, Transfer transfer, int jobs) {
    StagedTable staged = splitsOf(transaction, transfer, jobs).seal();
    TableRequest table = transfer.table().target().request();
    Ledger ledger = transfer.ledger();
    long rows = staged.rows() - ledger.deletes();
    requireNonNull(transfer.table().increment()).requireLoggedRows(rows, ledger.hasRejected());
    ledger.requireSomeAccepted(rows);
    if (computed != null && transfer.table().verifiesValues() && !ledger.hasRejected()) {
      computed.run(table.name(), staged);
    }
    for (String check : request.checks()) {
      if (!staged.holds(check)) {
        throw new LoadException(
            ErrorCode.CHECK_FAILED,
            "the check %s does not hold for the %s read for table %s, so nothing was loaded"
                .formatted(Texts.quote(check), Texts.count(rows, "row"), table.name()));
      }
    }
    DeleteScope scope = transfer.table().scope();
    if (scope != null && scope.inOwnDialect() && !staged.holds(scope.stable())) {
      throw scope.disagreement(table.name(), null);
    }
    request.maxRejects().requireShare(ledger.report(rows, null, 0));
    report(transfer, rows, apply(staged, transfer));
  }

  /**
   * Takes the result of a merge that was made again. Returns all reports, or null if the rows to
   * write were themselves chosen by what the table held.
   */
  public @Nullable List<TableReport> revise(TableName table, WriteResult result) {
    Transfer transfer =
        transfers.stream()
            .filter(each -> each.table().name().equals(table))
            .findFirst()
            .orElseThrow();
    if (result.merged() == null
        || request.has(LoadRequest.Flag.SYNC)
        || transfer.ledger().deletes() > 0) {
      return null;
    }
    report(transfer, requireNonNull(reports.get(transfer)).rowsLoaded(), result);
    return reports();
  }

  private List<TableReport> reports() {
    return transfers.stream().map(transfer -> requireNonNull(reports.get(transfer))).toList();
  }

  private void report(Transfer transfer, long rows, WriteResult result) {
    TableRequest table = transfer.table().target().request();
    Ledger ledger = transfer.ledger();
    MergeCounts merged = result.merged();
    if (merged != null) {
      ledger.balance(rows, merged);
      merged = ledger.withUnread(merged);
    } else {
      ledger.skip("trigger-dropped row", rows - result.rows());
      rows = Math.min(rows, result.rows());
      // A sync counts a table that it replaces like the others.
      merged =
          request.mode().isKeyed()
              ? new MergeCounts(rows, 0, 0, Math.max(0, result.removed()))
              : null;
    }
    result.notices().forEach(ledger::notice);
    if (rows == 0
        && (table.dropped() != null
            || (table.existing() != null && table.write() instanceof Write.Overwrite))) {
      ledger.notice(Ledger.emptied(table.name(), Ledger.known(result.removed())));
    }
    boolean hadRows = table.existing() != null || table.dropped() != null;
    reports.put(transfer, ledger.report(rows, merged, hadRows ? result.removed() : 0));
  }

  private WriteResult apply(StagedTable staged, Transfer transfer) {
    try {
      return staged.apply();
    } catch (LoadException e) {
      throw e.code() == ErrorCode.OUTSIDE_RANGE && request.rows() == null
          ? transfer.withFirstRowOutside(e)
          : e;
    }
  }

  /** What the staged tables leave for later loads. */
  public List<TableState> states() {
    return transfers.stream()
        .map(transfer -> transfer.ledger().nextState(requireNonNull(reports.get(transfer))))
        .filter(Objects::nonNull)
        .toList();
  }
}
