package dev.waybill.engine.plan;

import dev.waybill.api.type.Column;
import dev.waybill.engine.repeat.Cursor;
import dev.waybill.engine.repeat.CursorWindow;
import dev.waybill.engine.repeat.LateRows;
import dev.waybill.engine.repeat.RangeWindow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which rows to leave out: those that an earlier load has appended, and those that a later row of
 * the same merge supersedes. That takes all of a table's rows at once.
 *
 * @param latest the column whose greatest value wins among the rows of one key
 * @param stored null unless the target keeps a cursor
 * @param range null unless the caller gives the cursor's values
 * @param mergeKey empty unless the load is a merge
 */
public record Deduplication(
    @Nullable Column latest,
    @Nullable StoredCursor stored,
    @Nullable RangeWindow range,
    List<Column> mergeKey) {
  public static final String LOADED_BEFORE = "previously loaded row";

  /**
   * The cursor of a table that is read on from where it stood.
   *
   * @param from the least value to keep; null for all
   * @param late null if no row needs to be looked up in the table
   * @param notes those of the next cursor
   */
  public record StoredCursor(
      CursorWindow window, @Nullable String from, @Nullable LateRows late, Cursor.Notes notes) {}

  public boolean hasCursor() {
    return stored != null || range != null;
  }
}
