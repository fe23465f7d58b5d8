package dev.waybill.engine.plan;

import dev.waybill.engine.log.DoubtfulKeys;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a merge needs to find the stored rows that its source no longer has.
 *
 * @param key the indexes of the key's columns
 * @param stored a table of the stored keys, in the names and types in which rows are delivered;
 *     null if any of the {@code logged} ones may go
 * @param logged null unless the source's log has told which keys may be gone
 * @param allRows plans a scan that has the key of each row of the source
 * @param unfiltered plans a scan of the source without its {@code --where}
 * @param narrowed whether the load leaves rows unread
 * @param total how many rows the source has, if it has told so together with its changes
 * @param mayRepeat whether an unread row may have the key of one that is read
 * @param countsNewKeys whether to see that each key which is not stored becomes a row of its own
 * @param onGap has the next attempt read all rows
 */
public record KeyComparison(
    List<Integer> key,
    @Nullable String stored,
    @Nullable DoubtfulKeys logged,
    Supplier<ScanPlanner.Planned> allRows,
    Supplier<ScanPlanner.Planned> unfiltered,
    boolean narrowed,
    OptionalLong total,
    boolean mayRepeat,
    boolean countsNewKeys,
    Runnable onGap) {}
