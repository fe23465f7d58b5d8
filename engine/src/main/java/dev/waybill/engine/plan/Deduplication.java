package dev.waybill.engine.plan;

import dev.waybill.api.type.Column;
import dev.waybill.engine.repeat.CursorWindow;
import dev.waybill.engine.repeat.UniqueKeys;
import dev.waybill.engine.transfer.Ledger;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.DuckDb;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The step that needs all of a table's rows at once: leaving out those that an earlier load has
 * appended, and those that a later row of the same merge supersedes. The rows wait in a temporary
 * table, which spills to scratch space.
 *
 * @param mergeKey empty unless the load is a merge
 */
public record Deduplication(
    @Nullable Column cursor, @Nullable CursorWindow window, List<Column> mergeKey) {
  public static final String LOADED_BEFORE = "previously loaded row";

  private static final String ROWS = "temp.main.waybill_rows";

  /** Runs {@code query}, which has the table's selected shape, and selects the rows to load. */
  public String over(String query, PlannedTable table, Ledger ledger, DuckDb duckDb) {
    duckDb.execute(
        "CREATE OR REPLACE TEMP TABLE %s AS %s"
            .formatted(ROWS, window == null ? query : window.narrow(query, duckDb)));
    String rows = "FROM " + ROWS;
    if (window != null) {
      rows = window.unseen(ROWS, duckDb);
      ledger.moveCursor(window.advance(ROWS, duckDb));
    }
    if (!mergeKey.isEmpty()) {
      BatchShape shape = table.selected();
      rows =
          UniqueKeys.select(
              ROWS,
              shape.columns(),
              mergeKey,
              cursor,
              shape.hasOrigins() ? table.scan().origins() : null,
              table.source().description(),
              duckDb);
    }
    long leftOut =
        duckDb.queryLong(
            "SELECT (SELECT count(*) FROM %s) - count(*) FROM (%s)".formatted(ROWS, rows));
    ledger.leaveOut(mergeKey.isEmpty() ? LOADED_BEFORE : "superseded row", leftOut);
    return rows;
  }
}
