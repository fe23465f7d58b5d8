package dev.waybill.kit.sql;

import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.WriteResult;
import dev.waybill.kit.sql.dialect.SqlTable;
import dev.waybill.kit.sql.dialect.StageTable;
import dev.waybill.kit.sql.dialect.TableWork;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * Adds all staged rows: a create, an append, or a replace.
 *
 * @param makeRoom removes the old rows if they are to go, and returns their number
 */
record Insert(TablePlan plan, SqlTable table, StageTable stage, long rows, LongSupplier makeRoom)
    implements StagedWrite {
  @Override
  public WriteResult forecast() {
    return WriteResult.replaced(
        rows,
        TableWork.of(plan.request()).deletesAll() ? table.session().count(table.ownRows()) : 0);
  }

  @Override
  public WriteResult run() {
    long removed = makeRoom.getAsLong();
    String columns = table.quote(plan.columnNames());
    long taken = table.insert(columns, "SELECT %s FROM %s".formatted(columns, stage.name()), rows);
    return WriteResult.replaced(taken, removed)
        .withNotices(
            taken < rows ? List.of(StageTable.droppedRows(plan.request().name())) : List.of());
  }
}
