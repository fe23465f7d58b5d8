package dev.waybill.ducklake.commit;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.TableName;
import dev.waybill.api.Waybill;
import dev.waybill.api.target.TableState;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.OpenLake;
import dev.waybill.kit.file.history.HistoryStore;
import dev.waybill.kit.file.history.StateChain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Waybills and cursors, as rows of {@code ducklake_tag}, which expiring snapshots leaves alone. A
 * cursor is a {@link StateChain} of versioned tags of its table, and so follows renames, drops and
 * restores.
 */
public final class LakeHistory implements HistoryStore {
  static final String LOAD_KEY = "waybill.load.";
  static final String STATE_KEY = "waybill.state";

  /**
   * The first schema holds the waybills, as the extension does not load its tags in each session.
   */
  static final long WAYBILL_HOLDER = 0;

  private final OpenLake lake;
  private final Map<Long, List<String>> stateRecords;

  /**
   * @param stateRecords those of the snapshot on which the load is planned
   */
  public LakeHistory(OpenLake lake, Map<Long, List<String>> stateRecords) {
    this.lake = lake;
    this.stateRecords = stateRecords;
  }

  /** The records of each table's state at a snapshot, by the table's id. */
  public static Map<Long, List<String>> stateRecords(CatalogTransaction catalog, long snapshot) {
    Map<Long, List<String>> records = new HashMap<>();
    catalog.forEach(
        row ->
            records
                .computeIfAbsent(row.getLong(1), table -> new ArrayList<>())
                .add(row.getString(2)),
        "SELECT object_id, value FROM ducklake_tag WHERE key = ? AND "
            + CatalogTransaction.visibleAt(snapshot),
        STATE_KEY);
    return records;
  }

  static List<Waybill> waybills(CatalogTransaction catalog, @Nullable String loadId, int limit) {
    return catalog.query(
        row -> new Waybill(row.getLong(1), row.getString(2)),
        "SELECT begin_snapshot, value FROM ducklake_tag WHERE object_id = ? AND key %s ? ORDER BY begin_snapshot DESC, key DESC LIMIT ?"
            .formatted(loadId == null ? "LIKE" : "="),
        WAYBILL_HOLDER,
        LOAD_KEY + requireNonNullElse(loadId, "%"),
        limit);
  }

  @Override
  public List<Waybill> waybills(@Nullable String loadId, int limit) {
    Function<CatalogTransaction, List<Waybill>> reader =
        catalog -> waybills(catalog, loadId, limit);
    // A first load asks for its own id before there is a lake.
    return loadId == null
        ? lake.address().read(reader)
        : requireNonNullElse(lake.address().readIfPresent(reader), List.of());
  }

  @Override
  public @Nullable TableState state(TableName name) {
    LakeTable table = lake.metadata().table(name);
    return table == null
        ? null
        : StateChain.read(table.name(), stateRecords.getOrDefault(table.id(), List.of()));
  }
}
