package dev.waybill.engine;

import dev.waybill.api.Deletes;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.MergeCounts;
import dev.waybill.api.TableReport;
import dev.waybill.engine.plan.IdleTable;
import dev.waybill.engine.request.LoadRequest;
import java.util.List;
import java.util.Objects;

/**
 * Refuses to remove a table's rows for a source that has none, unless {@code --allow-empty} says
 * so.
 */
record EmptySource(LoadRequest request) {
  /**
   * @param byAccident see {@link Source#mayBeEmptyByAccident}. A database may well empty one of its
   *     tables, but not all of them
   */
  void refuse(List<TableReport> tables, List<IdleTable> idle, boolean byAccident) {
    if (request.has(LoadRequest.Flag.ALLOW_EMPTY)) {
      return;
    }
    boolean allEmpty =
        tables.stream().allMatch(EmptySource::hasNoRows)
            && idle.stream().allMatch(table -> table.increment().total().orElse(1) == 0);
    for (TableReport table : tables) {
      MergeCounts merged = table.merged();
      boolean deletes = merged != null && merged.deleted() > 0 && request.deletes() != Deletes.KEEP;
      boolean replaces =
          request.mode().replaces()
              && !(table.created() && Objects.equals(table.rowsRemoved(), 0L));
      if (hasNoRows(table) && (byAccident ? deletes || replaces : deletes && allEmpty)) {
        throw new LoadException(
            ErrorCode.NO_ROWS,
            "%s gives no rows, so %s would empty %stable %s; add --allow-empty if that is meant"
                .formatted(
                    table.source(),
                    deletes ? "deleting what it lacks" : "replacing",
                    request.repeat().replaceWhere() != null || (deletes && request.where() != null)
                        ? "that part of "
                        : "",
                    table.name()));
      }
    }
  }

  private static boolean hasNoRows(TableReport table) {
    MergeCounts merged = table.merged();
    return table.rowsLoaded() == 0 && (merged == null || merged.total() == 0);
  }
}
