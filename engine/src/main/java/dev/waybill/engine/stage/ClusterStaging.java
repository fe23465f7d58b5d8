package dev.waybill.engine.stage;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.Rejection;
import dev.waybill.api.source.TaskSplit;
import dev.waybill.api.source.TaskSplits;
import dev.waybill.api.target.Receipt;
import dev.waybill.api.target.Stage;
import dev.waybill.api.target.StagedTable;
import dev.waybill.api.target.Transaction;
import dev.waybill.engine.cluster.Tasks;
import dev.waybill.engine.plan.PlannedTable;
import dev.waybill.engine.rejects.Rejects;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.engine.resume.SplitAccount;
import dev.waybill.engine.transfer.Transfer;
import dev.waybill.sql.scan.ResumableScan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Has a cluster's tasks fill the stages of one attempt's tables, all in one job. */
final class ClusterStaging {
  /** A table that tasks load, with the receipts that have come, by their tasks' numbers. */
  private record ClusterSplits(
      Transfer transfer, Stage stage, Map<Integer, SplitTask.Written> written) implements Splits {
    @Override
    public StagedTable seal() {
      ResumableScan.verifyUnchanged(transfer.table().scan());
      written.values().forEach(task -> transfer.ledger().add(task.account()));
      List<Receipt> receipts = written.values().stream().map(SplitTask.Written::receipt).toList();
      StagedTable staged = stage.seal(receipts);
      transfer.ledger().balance(receipts, staged.rows());
      return staged;
    }
  }

  private final LoadRequest request;
  private final Tasks cluster;
  private final @Nullable Rejects rejects;
  private final Map<Transfer, ClusterSplits> tables = new HashMap<>();

  ClusterStaging(LoadRequest request, Tasks cluster, @Nullable Rejects rejects) {
    this.request = request;
    this.cluster = cluster;
    this.rejects = rejects;
  }

  /** Runs the tasks of every table that can be divided, those of the largest first. */
  void run(List<Transfer> transfers, Transaction transaction) {
    List<SplitTask> tasks = new ArrayList<>();
    List<Transfer> owners = new ArrayList<>();
    for (Transfer transfer :
        transfers.stream().sorted(Comparator.comparingLong(Transfer::weight).reversed()).toList()) {
      PlannedTable table = transfer.table();
      TaskSplits division = divide(table);
      if (division.obstacle() != null) {
        transfer
            .ledger()
            .notice("the driver loaded this table alone, since " + division.obstacle());
        continue;
      }
      Optional.ofNullable(division.decisions()).ifPresent(transfer.ledger()::decide);
      Stage stage = transaction.stageForTasks(table.target());
      tables.put(transfer, new ClusterSplits(transfer, stage, new TreeMap<>()));
      SplitTask.Table shared =
          SplitTask.Table.of(table, stage.opener(), request.maxRejects().rows());
      for (TaskSplit split : division.splits()) {
        tasks.add(new SplitTask(shared, tasks.size(), split));
        owners.add(transfer);
      }
    }
    cluster.run(tasks, (task, result) -> receive(owners.get(task), tasks.get(task), result));
  }

  private TaskSplits divide(PlannedTable table) {
    return table.filter() != null && !table.filter().worksRowByRow()
        ? TaskSplits.impossible("--select or --where may look at several rows at once")
        : table.scan().splitForTasks(cluster.slots());
  }

  private void receive(Transfer transfer, SplitTask task, SplitTask.Result result) {
    PlannedTable table = transfer.table();
    if (result instanceof SplitTask.Written written) {
      SplitAccount account = written.account();
      setAside(table, account.rejections());
      transfer
          .ledger()
          .add(
              new SplitAccount(
                  0,
                  account.skipped(),
                  account.rejections(),
                  List.of(),
                  List.of(),
                  null,
                  account.hadGoodRows()));
      transfer.ledger().countHandedOver(account.rows());
      transfer.ledger().advance(task.split().weight());
      // The notices wait, so as to stand in the order of the rows.
      SplitAccount rest =
          new SplitAccount(
              account.rows(), Map.of(), List.of(), account.notices(), List.of(), null, false);
      requireNonNull(tables.get(transfer))
          .written()
          .put(task.number(), new SplitTask.Written(rest, written.receipt()));
      return;
    }
    if (result instanceof SplitTask.TooManyRejects many) {
      setAside(table, many.rejections());
    } else {
      requireNonNull(table.evolution()).noteRefusal(((SplitTask.TooNarrow) result).need());
    }
    throw new IllegalStateException("a task stopped for what does not stop its load");
  }

  private void setAside(PlannedTable table, List<Rejection> rejections) {
    rejections.forEach(rejection -> requireNonNull(rejects).add(table.name(), rejection));
  }

  /** The splits that tasks have written; null if the table is left to this process. */
  @Nullable Splits splitsOf(Transfer transfer) {
    return tables.get(transfer);
  }
}
