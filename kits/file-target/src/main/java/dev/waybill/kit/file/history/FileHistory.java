package dev.waybill.kit.file.history;

import dev.waybill.api.TableName;
import dev.waybill.api.target.LoadHistory;
import dev.waybill.api.target.TableState;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A connector's stored history, as the engine reads it. */
public record FileHistory(HistoryStore store) implements LoadHistory {
  @Override
  public List<String> waybills(@Nullable String loadId, int limit) {
    return store.waybills(loadId, limit).stream()
        .sorted(Comparator.comparingLong(HistoryStore.Waybill::order).reversed())
        .limit(limit)
        .map(HistoryStore.Waybill::text)
        .toList();
  }

  @Override
  public @Nullable TableState state(TableName table) {
    return store.state(table);
  }

  @Override
  public boolean isKeptInTables() {
    return store.isKeptInTables();
  }
}
