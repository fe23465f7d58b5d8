package dev.waybill.engine;

import static java.util.Objects.requireNonNull;

import dev.waybill.Progress;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.TableReport;
import dev.waybill.api.Texts;
import dev.waybill.api.target.KeptStage;
import dev.waybill.api.target.MergingStage;
import dev.waybill.api.target.Stage;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableState;
import dev.waybill.api.target.Transaction;
import dev.waybill.engine.cluster.ClusterTarget;
import dev.waybill.engine.cluster.Tasks;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Stages and checks all tables of one attempt, sharing the jobs among them. */
final class Staging {
  private final LoadRequest request;
  private final Session session;
  private final @Nullable Rejects rejects;
  private final FirstFailure failure = new FirstFailure();
  private final List<Transfer> transfers;
  private final Map<Transfer, TableReport> reports = new ConcurrentHashMap<>();
  private final Map<Transfer, KeptTable> kept = new HashMap<>();
  private @Nullable ClusterStaging spread;

  Staging(
      LoadRequest request, Session session, List<PlannedTable> tables, @Nullable Rejects rejects) {
    this.request = request;
    this.session = session;
    this.rejects = rejects;
    transfers =
        tables.stream()
            .map(table -> new Transfer(table, new Ledger(table, rejects), session, failure))
            .toList();
  }

  /** With {@code --resume}, has the target keep every part that it lacks. Needs no transaction. */
  void keepParts(int sourceTablesAtOnce, @Nullable Consumer<Progress> listener) {
    int jobs = session.context().jobs();
    int atOnce = Math.min(jobs, sourceTablesAtOnce);
    List<KeptTable.Missing> missing = new ArrayList<>();
    for (Transfer transfer : transfers) {
      KeptTable table = new KeptTable(transfer.table(), transfer.ledger(), session);
      kept.put(transfer, table);
      missing.addAll(table.missing(rejects, failure));
      atOnce = Math.min(atOnce, table.maxOpen());
    }
    int jobsEach = jobs / Math.max(1, Math.min(atOnce, missing.size()));
    try (ProgressReporter reporter =
        listener == null || missing.isEmpty()
            ? null
            : new ProgressReporter(
                missing.stream().map(KeptTable.Missing::transfer).toList(), listener)) {
      sideBySide("part", missing, atOnce, part -> part.table().fill(part, jobsEach));
    }
  }

  /** With {@code --spark}, has the cluster write what it can, before {@link #run} does the rest. */
  void runTasks(
      Tasks cluster,
      ClusterTarget target,
      Transaction transaction,
      @Nullable Consumer<Progress> listener) {
    spread = new ClusterStaging(request, cluster, rejects);
    try (ProgressReporter reporter =
        listener == null ? null : new ProgressReporter(transfers, listener)) {
      spread.run(transfers, target, transaction);
    }
  }

  /**
   * Stages the largest tables first, unless the target needs another order. One that can keep all
   * jobs busy has them to itself; the others run side by side with one job each.
   */
  List<TableReport> run(
      Transaction transaction, int sourceTablesAtOnce, @Nullable Consumer<Progress> listener) {
    int jobs = session.context().jobs();
    int sideBySide = Math.min(Math.min(jobs, sourceTablesAtOnce), transaction.maxTables());
    long fairShare = transfers.stream().mapToLong(Transfer::weight).sum() / (2L * jobs);
    try (ProgressReporter reporter =
        listener == null || !kept.isEmpty() ? null : new ProgressReporter(transfers, listener)) {
      List<Transfer> small = new ArrayList<>();
      for (Transfer transfer : inOrder(transaction)) {
        if (sideBySide > 1 && transfer.weight() < fairShare) {
          small.add(transfer);
        } else {
          stage(transaction, transfer, jobs);
        }
      }
      sideBySide("table", small, sideBySide, transfer -> stage(transaction, transfer, 1));
    }
    return transfers.stream().map(transfer -> requireNonNull(reports.get(transfer))).toList();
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

  private void stage(Transaction transaction, Transfer transfer, int jobs) {
    TablePlan plan = transfer.table().target();
    KeptTable parts = kept.get(transfer);
    Stage stage = spread == null ? null : spread.stageOf(transfer);
    long rows;
    if (stage != null) {
      rows = requireNonNull(spread).seal(transfer);
    } else {
      stage = parts == null ? transaction.stage(plan) : parts.stage(transaction);
      rows = parts == null ? transfer.run(stage, jobs) : parts.seal((KeptStage) stage);
    }
    transfer.ledger().requireSomeAccepted(rows);
    for (String check : request.checks()) {
      if (!stage.holds(check)) {
        throw new LoadException(
            ErrorCode.CHECK_FAILED,
            "the check %s does not hold for the %s read for table %s, so nothing was loaded"
                .formatted(Texts.quote(check), Texts.count(rows, "row"), plan.request().name()));
      }
    }
    if (stage instanceof KeptStage whole
        && (request.mode() != Mode.MERGE || plan.request().existing() == null)) {
      long taken = whole.deliver();
      transfer.ledger().skip("trigger-dropped row", rows - taken);
      rows = Math.min(rows, taken);
    }
    MergeCounts merged = null;
    if (request.mode() == Mode.MERGE) {
      merged =
          plan.request().existing() == null
              ? new MergeCounts(rows, 0, 0)
              : ((MergingStage) stage).merge();
      transfer.ledger().balance(rows, merged);
    }
    if (stage instanceof KeptStage whole) {
      whole.notices().forEach(transfer.ledger()::notice);
    }
    long removed = 0;
    if (request.mode() == Mode.REPLACE && plan.request().existing() != null) {
      removed = stage.rowsRemoved();
      if (rows == 0) {
        transfer.ledger().notice(Ledger.emptied(plan.request().name(), Ledger.known(removed)));
      }
    }
    reports.put(transfer, transfer.ledger().report(rows, merged, removed));
  }

  /** What the staged tables leave for later loads. */
  List<TableState> states() {
    return transfers.stream()
        .map(transfer -> transfer.ledger().nextState())
        .filter(Objects::nonNull)
        .toList();
  }
}
