package dev.waybill.kit.sql;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.schema.TableSchema.Field;
import dev.waybill.api.source.Scan;
import dev.waybill.api.target.ColumnChange;
import dev.waybill.api.target.Receipt;
import dev.waybill.api.target.SplitWriter;
import dev.waybill.api.target.Stage;
import dev.waybill.api.target.StagedTable;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.Write;
import dev.waybill.api.target.WriteResult;
import dev.waybill.kit.sql.dialect.DatabaseTransaction;
import dev.waybill.kit.sql.dialect.ExistingSqlTable;
import dev.waybill.kit.sql.dialect.NewSqlTable;
import dev.waybill.kit.sql.dialect.NewSqlTable.Creation;
import dev.waybill.kit.sql.dialect.SqlSession;
import dev.waybill.kit.sql.dialect.SqlTable;
import dev.waybill.kit.sql.dialect.StageTable;
import dev.waybill.kit.sql.dialect.TableWork;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One table's way through a load: where its rows wait, and when it is created, altered and emptied.
 */
final class TableLoad {
  /** Where the rows wait. */
  private enum Placement {
    /** In the table itself, within the transaction. */
    DIRECT,
    /** In a table that the commit renames. */
    RENAMED,
    /** In a table from which the write reads them. */
    STAGED
  }

  private final TablePlan plan;
  private final TableRequest request;
  private final TableWork work;
  private final SqlTable table;

  /** One of these two is the table, and the other null. */
  private final @Nullable NewSqlTable created;

  private final @Nullable ExistingSqlTable existing;
  private final OldRows old;
  private final CommitSteps steps;
  private final boolean transactionalDdl;

  /** Runs before this table is first changed. */
  private final Runnable beforeChange;

  /** The columns that were added by statements which no rollback undoes. */
  private final List<String> addedForGood = new ArrayList<>();

  private boolean defined;
  private boolean hasChildren;

  TableLoad(
      TablePlan plan,
      DatabaseTransaction database,
      CommitSteps steps,
      boolean transactionalDdl,
      Runnable beforeChange) {
    this.beforeChange = beforeChange;
    this.plan = plan;
    this.steps = steps;
    this.transactionalDdl = transactionalDdl;
    request = plan.request();
    work = TableWork.of(request);
    created = request.existing() == null ? database.newTable(plan) : null;
    existing = created == null ? database.existingTable(plan) : null;
    table = created != null ? created : requireNonNull(existing);
    old = new OldRows(request, table);
  }

  /** Says that another table of the load refers to this one. */
  void noteChild() {
    hasChildren = true;
  }

  /** Chooses where the rows wait, and makes that place. */
  Stage stage() {
    if (mayWriteDirectly()) {
      define();
      StageTable direct = table.writeDirectly(this::makeRoom);
      if (direct != null) {
        return new TableStage(direct, Placement.DIRECT);
      }
    }
    boolean renamed = created != null && created.creation() == Creation.RENAME;
    return new TableStage(table.createStage(), renamed ? Placement.RENAMED : Placement.STAGED);
  }

  private boolean mayWriteDirectly() {
    if (created != null) {
      return created.creation() == Creation.IN_PLACE;
    }
    // An ALTER that commits waits until the rows have passed their checks.
    return !work.updatesRows()
        && !steps.defersWrites()
        && (transactionalDdl || request.changes().isEmpty());
  }

  /** The rows that {@code --resume} has kept. */
  StagedTable sealKept(StageTable kept) {
    boolean renamed = created != null && created.creation() != Creation.COPY;
    return new Rows(kept, renamed ? Placement.RENAMED : Placement.STAGED);
  }

  /** Creates the table, or changes its columns, unless that is done. */
  synchronized void define() {
    if (defined) {
      return;
    }
    defined = true;
    beforeChange.run();
    if (created != null) {
      dropOld(created);
      created.create();
    } else if (!transactionalDdl) {
      request.changes().forEach(this::alterForGood);
    } else if (!request.changes().isEmpty()) {
      requireNonNull(existing).alter(request.changes());
    }
  }

  private void dropOld(NewSqlTable successor) {
    if (request.dropped() != null) {
      successor.dropOld();
    }
  }

  private void alterForGood(ColumnChange change) {
    requireNonNull(existing).alter(List.of(change));
    if (change.kind() == ColumnChange.Kind.ADD) {
      addedForGood.add(change.column());
    }
  }

  /**
   * After a rollback, drops the columns that it has left. A wider type stays, as it holds every old
   * value.
   */
  synchronized void undoChanges(Supplier<SqlSession> ddl) {
    for (String added : addedForGood) {
      String column = table.quote(added);
      try {
        // Another load may have found the column and filled it.
        if (ddl.get().count("%s WHERE %s IS NOT NULL".formatted(table.name(), column)) == 0) {
          ddl.get().execute("ALTER TABLE %s DROP COLUMN %s".formatted(table.name(), column));
        }
      } catch (LoadException e) {
        // The column stays empty, and the next load finds it there.
      }
    }
    addedForGood.clear();
  }

  /** Removes the old rows if they are to go, once, and returns their number. */
  synchronized long makeRoom() {
    define();
    return old.remove();
  }

  void noteEmptied(long rows) {
    old.noteRemoved(rows);
  }

  private final class TableStage implements Stage {
    private final StageTable stage;
    private final Placement placement;

    TableStage(StageTable stage, Placement placement) {
      this.stage = stage;
      this.placement = placement;
    }

    @Override
    public int maxWriters() {
      return stage.maxWriters();
    }

    @Override
    public SplitWriter open(int split) {
      return stage.open(split);
    }

    @Override
    public StagedTable seal(List<Receipt> receipts) {
      if (placement == Placement.DIRECT) {
        // A replace without rows empties the table too.
        makeRoom();
      }
      return new Rows(stage, placement);
    }
  }

  private final class Rows implements StagedTable {
    private final StageTable stage;
    private final Placement placement;
    private final long rows;

    /** Null unless the rows are merged into a table that exists. */
    private final @Nullable StagedRows merged;

    private boolean deletesLater;

    Rows(StageTable stage, Placement placement) {
      this.stage = stage;
      this.placement = placement;
      rows = stage.count(table.session());
      merged =
          existing != null && request.write() instanceof Write.Merge merge
              ? new StagedRows(merge, plan, existing, stage, rows)
              : null;
    }

    /** The one place that knows what each kind of write does with staged rows. */
    private StagedWrite stagedWrite() {
      if (merged != null && request.write() instanceof Write.Merge merge) {
        boolean mayWait = hasChildren && stage.isLasting() && !steps.defersWrites();
        return new Merge(merge, plan, table, merged, mayWait ? this::deleteLater : null);
      }
      return new Insert(plan, table, stage, rows, old);
    }

    private void deleteLater(Runnable delete) {
      deletesLater = true;
      steps.afterChildren(
          () -> {
            delete.run();
            stage.release();
          });
    }

    @Override
    public long rows() {
      return rows;
    }

    @Override
    public boolean holds(String condition) {
      return table.holds(merged == null ? stage.name() : merged.withoutDeletes(), condition);
    }

    @Override
    public Scan readBack() {
      return stage.readBack();
    }

    @Override
    public @Nullable Scan read(List<Field> columns) {
      return stage.read(columns);
    }

    @Override
    public boolean repeatsKeys() {
      return table.repeatedKey(stage.name(), request.mergeKey()) != null;
    }

    @Override
    public WriteResult apply() {
      WriteResult result =
          switch (placement) {
            case DIRECT -> {
              old.requireInRange(table.ownRows(), rows);
              yield WriteResult.replaced(rows, makeRoom());
            }
            case RENAMED -> {
              old.requireInRange(stage.name(), rows);
              steps.finishTable(
                  () -> {
                    dropOld(requireNonNull(created));
                    created.rename(stage);
                  });
              requireNonNull(created).filled(rows);
              yield WriteResult.replaced(rows, old.count());
            }
            case STAGED -> steps.defersWrites() ? promise(stagedWrite()) : write(stagedWrite());
          };
      steps.finishTable(table::finish);
      return result;
    }

    private WriteResult write(StagedWrite write) {
      write.check();
      define();
      WriteResult result = write.run();
      if (!deletesLater) {
        stage.release();
      }
      return result;
    }

    /**
     * Reports what the write would do now, and has the commit fail if it then does anything else.
     */
    private WriteResult promise(StagedWrite write) {
      write.check();
      WriteResult promised = write.forecast();
      steps.write(
          () -> {
            define();
            table.requireFits(stage);
            requireSame(promised, write.run());
          });
      return promised;
    }

    private void requireSame(WriteResult promised, WriteResult done) {
      if (done.rows() != promised.rows()) {
        throw new LoadException(
            ErrorCode.COUNT_MISMATCH,
            "table %s should have taken %s but took %s, so nothing was loaded; check that nothing else changes the schema _waybill"
                .formatted(request.name(), Texts.count(promised.rows(), "row"), done.rows()));
      }
      if (!Objects.equals(done.merged(), promised.merged())) {
        throw SqlTable.changedMeanwhile(request.name());
      }
    }
  }
}
