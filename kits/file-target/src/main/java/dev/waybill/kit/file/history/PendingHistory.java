package dev.waybill.kit.file.history;

import dev.waybill.api.TableName;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.TableState;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a commit adds to the history. Each attempt makes both checks against what is stored at that
 * moment, in a way that no other writer can come between.
 *
 * @param entry null if the commit stores none
 * @param publishesKeptSplits if so, only the entry tells a later load that they are spent
 */
public record PendingHistory(@Nullable HistoryEntry entry, boolean publishesKeptSplits) {
  public static final PendingHistory NONE = new PendingHistory(null, false);

  /**
   * Refuses an id that later loads depend on, if another load has stored it.
   *
   * @param isStored is asked only for such an id
   */
  public void requireNewId(Predicate<String> isStored) {
    if (entry != null && entry.required() && isStored.test(entry.loadId())) {
      throw entry.conflict();
    }
  }

  /**
   * The state to store for a table; null if it stays as it is. It is refused if another load has
   * changed the state since this one read it.
   *
   * @param table the name in the table's request
   * @param stored is asked only if the state changes
   */
  public @Nullable TableState nextState(TableName table, Supplier<@Nullable TableState> stored) {
    for (TableState next : entry == null ? List.<TableState>of() : entry.states()) {
      if (next.table().equals(table)) {
        TableState now = stored.get();
        if ((now == null ? 0 : now.version()) + 1 != next.version()) {
          throw next.conflict();
        }
        return next;
      }
    }
    return null;
  }

  /** Whether later loads depend on the entry. */
  public boolean isNeeded() {
    return entry != null && (entry.required() || publishesKeptSplits);
  }
}
