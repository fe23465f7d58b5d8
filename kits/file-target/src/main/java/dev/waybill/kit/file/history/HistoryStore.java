package dev.waybill.kit.file.history;

import dev.waybill.api.LoadContext;
import dev.waybill.api.TableName;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.api.target.LoadHistory;
import dev.waybill.api.target.TableState;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Where a connector keeps waybills and states. Reading writes nothing. */
public interface HistoryStore {
  /**
   * A stored waybill.
   *
   * @param order greater for a later load, such as its time or its snapshot
   */
  record Waybill(long order, String text) {}

  /**
   * At least the newest {@code limit} waybills, in any order.
   *
   * @param loadId the exact id of those that are wanted; null for any
   */
  List<Waybill> waybills(@Nullable String loadId, int limit);

  /** The state of a table as it was planned; see {@link StateChain} for how to store it. */
  @Nullable TableState state(TableName table);

  /** As {@link LoadHistory#isKeptInTables}. */
  default boolean isKeptInTables() {
    return false;
  }

  /** For a history that is kept in tables: reads those of several, side by side. */
  static List<Waybill> ofEachTable(
      List<TableName> tables, Function<TableName, List<Waybill>> reader, LoadContext context) {
    return Threads.map("history", tables, context.jobs(), reader).stream()
        .flatMap(List::stream)
        .toList();
  }
}
