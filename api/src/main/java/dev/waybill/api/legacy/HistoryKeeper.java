package dev.waybill.api.legacy;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.TableName;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.TableState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A target that keeps its loads' waybills, and its tables' cursors, in the same commit as the rows.
 */
public interface HistoryKeeper extends OldTarget {
  /** Refuses, before any row moves, a load whose required entry could not be stored. */
  default void requireHistory() {}

  /**
   * The stored waybills, newest first. Reading writes nothing, and a target with no history has
   * none.
   *
   * @param loadId the exact {@link HistoryEntry#loadId} of an entry; null for any
   */
  List<String> history(@Nullable String loadId, int limit);

  /**
   * Whether each entry is kept in a table that it loaded, and goes with that table. Loads into
   * different tables may then store the same id.
   */
  default boolean keepsHistoryInTables() {
    return false;
  }

  /** Whether users who may not read a table can read its entries, which then quote no values. */
  default boolean sharesHistory() {
    return false;
  }

  /** The state that the last load to change it left, under whichever spelling of the name. */
  @Nullable TableState state(TableName table);

  /**
   * Adds an entry to a transaction of this target, after its stages. Either this or the commit
   * fails, with {@link ErrorCode#CONFLICT}, if another load has stored the same id or state
   * version. An entry that is not required is left out if the user may not write history.
   */
  void record(OldTransaction transaction, HistoryEntry entry);
}
