package dev.waybill.engine.plan;

import dev.waybill.api.type.Column;
import dev.waybill.engine.repeat.CursorWindow;
import dev.waybill.engine.repeat.RangeWindow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which rows to leave out: those that an earlier load has appended, and those that a later row of
 * the same merge supersedes. That takes all of a table's rows at once.
 *
 * @param window null unless the target keeps the cursor
 * @param range null unless the caller gives the cursor's values
 * @param mergeKey empty unless the load is a merge
 */
public record Deduplication(
    @Nullable Column cursor,
    @Nullable CursorWindow window,
    @Nullable RangeWindow range,
    List<Column> mergeKey) {
  public static final String LOADED_BEFORE = "previously loaded row";
}
