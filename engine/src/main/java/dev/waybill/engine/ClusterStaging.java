package dev.waybill.engine;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.Rejection;
import dev.waybill.api.source.Division;
import dev.waybill.api.source.Portion;
import dev.waybill.api.source.Source;
import dev.waybill.api.target.Receipt;
import dev.waybill.api.target.Stage;
import dev.waybill.api.target.Target;
import dev.waybill.api.target.Transaction;
import dev.waybill.engine.cluster.ClusterTarget;
import dev.waybill.engine.cluster.SharedStage;
import dev.waybill.engine.cluster.Tasks;
import dev.waybill.engine.files.FileSource;
import dev.waybill.engine.resume.Tally;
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
  private record Spread(SharedStage stage, Map<Integer, PortionTask.Written> receipts) {}

  private final LoadRequest request;
  private final Tasks cluster;
  private final @Nullable Rejects rejects;
  private final Map<Transfer, Spread> tables = new HashMap<>();

  ClusterStaging(LoadRequest request, Tasks cluster, @Nullable Rejects rejects) {
    this.request = request;
    this.cluster = cluster;
    this.rejects = rejects;
  }

  /** Refuses, before the source is opened, what tasks cannot do. */
  static void requirePossible(LoadRequest request, Target target) {
    String obstacle = null;
    if (!(target instanceof ClusterTarget)) {
      obstacle =
          "%s as the target, since tasks can only write files side by side; load into a folder of Parquet files, a DuckLake or an Iceberg table, or into DuckDB or MotherDuck with --via and --publish"
              .formatted(request.target());
    } else if (request.mode() == Mode.MERGE || request.repeat().cursor() != null) {
      obstacle =
          "--mode merge or --cursor, which need all rows in one place; append to another table and merge from there, or load without --spark";
    } else if (request.has(LoadRequest.Flag.RESUME)) {
      obstacle = "--resume; leave that out, as Spark itself repeats the tasks that fail";
    } else if (request.sources().isEmpty()) {
      obstacle =
          "a query or rows in memory as the only source, which only this process can read; name the files or the database as the source";
    } else if (request.sources().stream().anyMatch(FileSource::isStream)) {
      obstacle = "a pipe, which only this process can read; save it to a file first";
    }
    if (obstacle != null) {
      throw refusal(obstacle);
    }
  }

  static void requirePossible(LoadRequest request, Source source) {
    if (!source.suitsCluster()) {
      throw refusal(
          "%s as the source, which tasks cannot read in parts; export it to Parquet first, or load without --spark"
              .formatted(request.sources().get(0)));
    }
  }

  private static LoadException refusal(String obstacle) {
    return new LoadException(ErrorCode.INVALID_OPTION, "--spark does not work with " + obstacle);
  }

  /** Runs the tasks of every table that can be divided, those of the largest first. */
  void run(List<Transfer> transfers, ClusterTarget target, Transaction transaction) {
    List<PortionTask> tasks = new ArrayList<>();
    List<Transfer> owners = new ArrayList<>();
    for (Transfer transfer :
        transfers.stream().sorted(Comparator.comparingLong(Transfer::weight).reversed()).toList()) {
      PlannedTable table = transfer.table();
      Division division = divide(table);
      if (division.obstacle() != null) {
        transfer
            .ledger()
            .notice("the driver loaded this table alone, since " + division.obstacle());
        continue;
      }
      Optional.ofNullable(division.decisions()).ifPresent(transfer.ledger()::decide);
      SharedStage stage = target.share(transaction, table.target());
      tables.put(transfer, new Spread(stage, new TreeMap<>()));
      PortionTask.Table shared = PortionTask.Table.of(table, stage.opener(), request.maxRejects());
      for (Portion portion : division.portions()) {
        tasks.add(new PortionTask(shared, tasks.size(), portion));
        owners.add(transfer);
      }
    }
    cluster.run(tasks, (task, result) -> receive(owners.get(task), tasks.get(task), result));
  }

  private Division divide(PlannedTable table) {
    return table.filter() != null && !table.filter().worksRowByRow()
        ? Division.impossible("--select or --where may look at several rows at once")
        : table.scan().divide(cluster.slots());
  }

  private void receive(Transfer transfer, PortionTask task, PortionTask.Result result) {
    PlannedTable table = transfer.table();
    if (result instanceof PortionTask.Written written) {
      Tally tally = written.tally();
      setAside(table, tally.rejections());
      transfer
          .ledger()
          .add(
              new Tally(
                  0,
                  tally.skipped(),
                  tally.rejections(),
                  List.of(),
                  List.of(),
                  null,
                  tally.hadGoodRows()));
      transfer.ledger().countHandedOver(tally.rows());
      transfer.ledger().advance(task.portion().weight());
      // The notices wait, so as to stand in the order of the rows.
      Tally rest =
          new Tally(tally.rows(), Map.of(), List.of(), tally.notices(), List.of(), null, false);
      requireNonNull(tables.get(transfer))
          .receipts()
          .put(task.number(), new PortionTask.Written(rest, written.files()));
      return;
    }
    if (result instanceof PortionTask.TooManyRejects many) {
      setAside(table, many.rejections());
    } else {
      requireNonNull(table.evolution()).noteRefusal(((PortionTask.TooNarrow) result).column());
    }
    throw new IllegalStateException("a task stopped for what does not stop its load");
  }

  private void setAside(PlannedTable table, List<Rejection> rejections) {
    rejections.forEach(rejection -> requireNonNull(rejects).add(table.name(), rejection));
  }

  /** The stage that tasks have filled; null if the table is left to this process. */
  @Nullable Stage stageOf(Transfer transfer) {
    Spread table = tables.get(transfer);
    return table == null ? null : table.stage();
  }

  /** Holds the stored files against the receipts, and returns their rows. */
  long seal(Transfer transfer) {
    Spread table = requireNonNull(tables.get(transfer));
    Divisible.verifyUnchanged(transfer.table().scan());
    List<Receipt> receipts = new ArrayList<>();
    for (PortionTask.Written written : table.receipts().values()) {
      transfer.ledger().add(written.tally());
      table.stage().adopt(written.files());
      receipts.add(Receipt.of(receipts.size(), written.tally().rows()));
    }
    long staged = table.stage().seal(receipts);
    transfer.ledger().balanceTasks(staged);
    return staged;
  }
}
