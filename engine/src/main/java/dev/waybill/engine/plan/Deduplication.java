package dev.waybill.engine.plan;

import dev.waybill.api.type.Column;
import dev.waybill.engine.repeat.CursorWindow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which rows to leave out: those that an earlier load has appended, and those that a later row of
 * the same merge supersedes. That takes all of a table's rows at once.
 *
 * @param mergeKey empty unless the load is a merge
 */
public record Deduplication(
    @Nullable Column cursor, @Nullable CursorWindow window, List<Column> mergeKey) {
  public static final String LOADED_BEFORE = "previously loaded row";
}
