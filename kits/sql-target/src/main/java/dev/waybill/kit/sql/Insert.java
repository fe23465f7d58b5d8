package dev.waybill.kit.sql;

import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.WriteResult;
import dev.waybill.kit.sql.dialect.SqlTable;
import dev.waybill.kit.sql.dialect.StageTable;
import java.util.List;

/** Adds all staged rows, perhaps in the place of old ones: any write but a merge. */
record Insert(TablePlan plan, SqlTable table, StageTable stage, long rows, OldRows old)
    implements StagedWrite {
  @Override
  public void check() {
    old.requireInRange(stage.name(), rows);
  }

  @Override
  public WriteResult forecast() {
    return WriteResult.replaced(rows, old.count());
  }

  @Override
  public WriteResult run() {
    long removed = old.remove();
    String columns = table.quote(plan.columnNames());
    long taken = table.insert(columns, "SELECT %s FROM %s".formatted(columns, stage.name()), rows);
    return WriteResult.replaced(taken, removed)
        .withNotices(
            taken < rows ? List.of(StageTable.droppedRows(plan.request().name())) : List.of());
  }
}
