package dev.waybill.api.target;

import dev.waybill.api.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The waybills of a target's loads, and its tables' states, which {@link Transaction#commit} stores
 * with the rows. Reading writes nothing, and a target that was never loaded has none.
 */
public interface LoadHistory {
  /** Refuses, before any row moves, a load whose required entry could not be stored. */
  default void requireWritable() {}

  /**
   * The stored waybills, newest first.
   *
   * @param loadId the exact {@link HistoryEntry#loadId} of an entry; null for any
   */
  List<String> waybills(@Nullable String loadId, int limit);

  /** The state that the last load to change it left, under whichever spelling of the name. */
  @Nullable TableState state(TableName table);

  /** The states of those tables that have one. A server is asked for many at once. */
  default Map<TableName, TableState> states(List<TableName> tables) {
    Map<TableName, TableState> found = new HashMap<>();
    tables.forEach(table -> found.computeIfAbsent(table, this::state));
    return found;
  }

  /**
   * Whether each entry is kept in a table that it loaded, and goes with that table. Loads into
   * different tables may then store the same id.
   */
  default boolean isKeptInTables() {
    return false;
  }

  /** Whether users who may not read a table can read its entries, which then quote no values. */
  default boolean isShared() {
    return false;
  }
}
