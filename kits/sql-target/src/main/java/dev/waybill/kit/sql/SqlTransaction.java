package dev.waybill.kit.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.Rejection;
import dev.waybill.api.TableName;
import dev.waybill.api.source.View;
import dev.waybill.api.target.CommitOutcome;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.Publication;
import dev.waybill.api.target.Receipt;
import dev.waybill.api.target.SplitWriter;
import dev.waybill.api.target.Stage;
import dev.waybill.api.target.StagedTable;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.Transaction;
import dev.waybill.kit.sql.dialect.DatabaseTransaction;
import dev.waybill.kit.sql.dialect.ForeignKey;
import dev.waybill.kit.sql.dialect.HistoryLayout;
import dev.waybill.kit.sql.dialect.KeptTables;
import dev.waybill.kit.sql.dialect.SchemaBuilder;
import dev.waybill.kit.sql.dialect.TableWork;
import dev.waybill.kit.sql.schema.BrokenRows;
import dev.waybill.kit.sql.schema.ParentsFirst;
import dev.waybill.kit.sql.schema.SchemaMigration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One load into an SQL database: the order of its tables, and the steps and outcomes of its commit.
 */
final class SqlTransaction implements Transaction {
  private final DatabaseTransaction database;
  private final Map<TableName, TablePlan> plans;
  private final Map<TableName, KeptNotes> claims;
  private final Function<TableName, KeptTables> keptTables;
  private final Supplier<HistoryLayout> history;
  private final boolean transactionalDdl;
  private final Map<TableName, TableLoad> loads = new ConcurrentHashMap<>();
  private final CommitSteps steps;
  private final @Nullable SchemaMigration migration;

  /** Where DDL commits, the tables whose columns are still to be changed. */
  private final Queue<TableName> toAlter = new ArrayDeque<>();

  private boolean started;
  private CommitOutcome outcome = CommitOutcome.NOT_COMMITTED;

  SqlTransaction(
      DatabaseTransaction database,
      Map<TableName, TablePlan> plans,
      Map<TableName, KeptNotes> claims,
      Function<TableName, KeptTables> keptTables,
      Supplier<HistoryLayout> history,
      boolean transactionalDdl,
      @Nullable SchemaMigration migration) {
    this.migration = migration;
    this.database = database;
    this.plans = plans;
    this.claims = claims;
    this.keptTables = keptTables;
    this.history = history;
    this.transactionalDdl = transactionalDdl;
    steps = new CommitSteps(database.defersWrites());
  }

  private synchronized void start() {
    if (!started) {
      started = true;
      database.start();
    }
  }

  @Override
  public int maxTables() {
    return database.maxTables();
  }

  @Override
  public List<TableName> prepare(List<TableName> tables) {
    start();
    dropAbandonedSplits(tables);
    List<TableName> existing =
        tables.stream().filter(name -> plan(name).request().existing() != null).toList();
    if (transactionalDdl && !database.defersWrites()) {
      existing.forEach(name -> load(plan(name)).define());
    } else if (!transactionalDdl) {
      existing.stream()
          .filter(name -> !plan(name).request().changes().isEmpty())
          .forEach(toAlter::add);
    }
    List<ForeignKey> keys = existing.size() < 2 ? List.of() : database.foreignKeys(existing);
    if (keys.isEmpty()) {
      return tables;
    }
    // The second pass breaks any circle at a key that can wait.
    List<TableName> order =
        parentsFirst(
            parentsFirst(tables, keys),
            keys.stream().filter(key -> key.deferrable() == null).toList());
    Map<TableName, Integer> turns = new HashMap<>();
    order.forEach(name -> turns.put(name, turns.size()));
    List<ForeignKey> circular = new ArrayList<>();
    for (ForeignKey key : keys) {
      load(plan(key.parent())).noteChild();
      if (requireNonNull(turns.get(key.child())) >= requireNonNull(turns.get(key.parent()))) {
        continue;
      }
      if (key.deferrable() == null) {
        circular.add(key);
      } else {
        database.defer(key);
      }
    }
    if (!circular.isEmpty()) {
      database.breakCircles(circular, existing);
    }
    emptyChildrenFirst(order);
    return order;
  }

  private static List<TableName> parentsFirst(List<TableName> tables, List<ForeignKey> keys) {
    Map<TableName, List<TableName>> parents =
        keys.stream().collect(groupingBy(ForeignKey::child, mapping(ForeignKey::parent, toList())));
    return ParentsFirst.order(tables, table -> parents.getOrDefault(table, List.of()));
  }

  private void emptyChildrenFirst(List<TableName> parentsFirst) {
    List<TableName> emptied = new ArrayList<>(parentsFirst);
    emptied.removeIf(name -> !TableWork.of(plan(name).request()).deletesAll());
    Collections.reverse(emptied);
    if (!emptied.isEmpty() && !database.defersWrites()) {
      database
          .emptyTogether(emptied, name -> load(plan(name)).makeRoom())
          .forEach((name, rows) -> load(plan(name)).noteEmptied(rows));
    }
  }

  private void dropAbandonedSplits(List<TableName> tables) {
    List<TableName> unclaimed = tables.stream().filter(name -> !claims.containsKey(name)).toList();
    if (unclaimed.isEmpty() || !database.mayHaveKeptSplits()) {
      return;
    }
    for (TableName name : unclaimed) {
      KeptNotes kept = new KeptNotes(name, keptTables.apply(name));
      if (kept.isLeftOver()) {
        dropWithCommit(kept);
      }
    }
  }

  private void dropWithCommit(KeptNotes kept) {
    KeptTables tables = kept.tables();
    steps.afterTables(() -> kept.forget(tables.writer()));
    if (transactionalDdl) {
      steps.afterTables(() -> tables.drop(tables.writer()));
    } else {
      steps.afterCommit(() -> tables.drop(database.ddlSession()));
    }
  }

  private TablePlan plan(TableName name) {
    return requireNonNull(plans.get(name));
  }

  private TableLoad load(TablePlan plan) {
    return loads.computeIfAbsent(
        plan.request().name(),
        name -> new TableLoad(plan, database, steps, transactionalDdl, this::alterAll));
  }

  /**
   * An ALTER that commits cannot wait for the transaction's locks, so all come before its first
   * change.
   */
  private void alterAll() {
    while (!toAlter.isEmpty()) {
      load(plan(toAlter.remove())).define();
    }
  }

  @Override
  public Stage stage(TablePlan plan) {
    KeptNotes kept = claims.get(plan.request().name());
    if (kept != null) {
      return new ResumableStage(plan, kept);
    }
    start();
    return load(plan).stage();
  }

  /**
   * The stage of a claimed table, whose splits are committed one by one before the transaction
   * starts.
   */
  private final class ResumableStage implements Stage {
    private final TablePlan plan;
    private final KeptNotes kept;

    ResumableStage(TablePlan plan, KeptNotes kept) {
      this.plan = plan;
      this.kept = kept;
    }

    @Override
    public int maxWriters() {
      return kept.tables().maxWriters();
    }

    @Override
    public SplitWriter open(int split) {
      return kept.open(plan, split);
    }

    @Override
    public StagedTable seal(List<Receipt> receipts) {
      start();
      steps.write(() -> kept.requireOurs(kept.tables().writer()));
      dropWithCommit(kept);
      return load(plan).sealKept(kept.tables().stage(plan));
    }
  }

  @Override
  public void addView(TableName name, View view, Mode mode) {
    // The tables that it reads may get their names only in the commit.
    steps.afterTables(() -> database.addView(name, view, mode));
  }

  @Override
  public void finishMigration(BiConsumer<TableName, Rejection> rejects) {
    start();
    steps.finishTables();
    SchemaBuilder builder = database.schemaBuilder();
    if (requireNonNull(migration).creates() && !builder.proveForeignKeys()) {
      BrokenRows broken = new BrokenRows(migration, builder);
      if (migration.request().setsAside()) {
        broken.setAside(rejects);
      } else {
        broken.refuse();
      }
    }
    builder.finish();
  }

  @Override
  public void publish(Publication publication) {
    start();
    database.publish(publication);
  }

  @Override
  public void execute(String statement) {
    start();
    steps.write(() -> database.execute(statement));
  }

  @Override
  public void commit(@Nullable HistoryEntry entry) {
    start();
    steps.runChildrenFirst();
    database.beforeCommit();
    if (database.defersWrites()) {
      // A load that comes second is refused before it has moved any row.
      record(entry);
      steps.runBeforeCommit();
    } else {
      // The history comes last, when new tables have their names and its locks are brief.
      steps.runBeforeCommit();
      record(entry);
    }
    database.prepareCommit();
    publishOrFindOut();
    steps.runAfterCommit();
  }

  private void record(@Nullable HistoryEntry entry) {
    if (entry != null) {
      new SqlHistory(history.get()).record(entry);
    }
  }

  private void publishOrFindOut() {
    outcome = CommitOutcome.UNKNOWN;
    try {
      database.commit();
      outcome = CommitOutcome.COMMITTED;
    } catch (LoadException failure) {
      outcome = database.outcomeOf(failure);
      if (outcome == CommitOutcome.NOT_COMMITTED) {
        throw failure;
      }
      if (outcome == CommitOutcome.UNKNOWN) {
        throw new LoadException(
            ErrorCode.COMMIT_UNKNOWN, database.unknownOutcome(failure), failure);
      }
    }
  }

  @Override
  public void close() {
    if (outcome == CommitOutcome.NOT_COMMITTED) {
      database.rollBack();
      loads.values().forEach(load -> load.undoChanges(database::ddlSession));
    }
    database.close(outcome);
  }
}
