package dev.waybill.engine;

import static java.util.Objects.requireNonNull;

import dev.waybill.Progress;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.Mode;
import dev.waybill.api.TableReport;
import dev.waybill.api.Texts;
import dev.waybill.api.target.MergingStage;
import dev.waybill.api.target.Stage;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableState;
import dev.waybill.api.target.Transaction;
import java.util.ArrayList;
import java.util.Comparator;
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
  private final Transaction transaction;
  private final FirstFailure failure = new FirstFailure();
  private final List<Transfer> transfers;
  private final Map<Transfer, TableReport> reports = new ConcurrentHashMap<>();

  Staging(
      LoadRequest request,
      Session session,
      List<PlannedTable> tables,
      Transaction transaction,
      @Nullable RejectsFile rejects) {
    this.request = request;
    this.session = session;
    this.transaction = transaction;
    transfers =
        tables.stream()
            .map(table -> new Transfer(table, new Ledger(table, rejects), session, failure))
            .toList();
  }

  /**
   * Stages the largest tables first. One that can keep all jobs busy has them to itself; the others
   * run side by side with one job each.
   */
  List<TableReport> run(int sourceTablesAtOnce, @Nullable Consumer<Progress> listener) {
    int jobs = session.context().jobs();
    int sideBySide = Math.min(Math.min(jobs, sourceTablesAtOnce), transaction.maxTables());
    long fairShare = transfers.stream().mapToLong(Transfer::weight).sum() / (2L * jobs);
    try (ProgressReporter reporter =
        listener == null ? null : new ProgressReporter(transfers, listener)) {
      List<Transfer> small = new ArrayList<>();
      for (Transfer transfer :
          transfers.stream()
              .sorted(Comparator.comparingLong(Transfer::weight).reversed())
              .toList()) {
        if (sideBySide > 1 && transfer.weight() < fairShare) {
          small.add(transfer);
        } else {
          stage(transfer, jobs);
        }
      }
      Threads.runAll(
          "table", small.size(), sideBySide, index -> stage(small.get(index), 1), failure);
    }
    return transfers.stream().map(transfer -> requireNonNull(reports.get(transfer))).toList();
  }

  private TableReport stage(Transfer transfer, int jobs) {
    TablePlan plan = transfer.table().target();
    Stage stage = transaction.stage(plan);
    long rows = transfer.run(stage, jobs);
    for (String check : request.checks()) {
      if (!stage.holds(check)) {
        throw new LoadException(
            ErrorCode.CHECK_FAILED,
            "the check %s does not hold for the %s read for table %s, so nothing was loaded"
                .formatted(Texts.quote(check), Texts.count(rows, "row"), plan.request().name()));
      }
    }
    MergeCounts merged = null;
    if (request.mode() == Mode.MERGE) {
      merged =
          plan.request().existing() == null
              ? new MergeCounts(rows, 0, 0)
              : ((MergingStage) stage).merge();
      transfer.ledger().balance(rows, merged);
    }
    TableReport report = transfer.ledger().report(rows, merged);
    reports.put(transfer, report);
    return report;
  }

  /** What the staged tables leave for later loads. */
  List<TableState> states() {
    return transfers.stream()
        .map(transfer -> transfer.ledger().nextState())
        .filter(Objects::nonNull)
        .toList();
  }
}
