package dev.waybill.ducklake.commit;

import static dev.waybill.api.Texts.quote;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.TableState;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.LakeTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Waybills and cursors, as rows of {@code ducklake_tag}, which expiring snapshots leaves alone. A
 * cursor is a versioned tag of its table, and so follows renames, drops and restores.
 */
public final class LakeHistory {
  private static final String LOAD = "waybill.load.";
  private static final String STATE = "waybill.state";

  /** The first schema, whose tags the extension does not load for each session. */
  private static final long HOLDER = 0;

  private @Nullable HistoryEntry entry;
  private final Map<TableName, Optional<TableState>> restored = new HashMap<>();

  public static List<String> waybills(
      CatalogTransaction catalog, @Nullable String loadId, int limit) {
    return catalog.query(
        row -> row.getString(1),
        "SELECT value FROM ducklake_tag WHERE object_id = ? AND key %s ? ORDER BY begin_snapshot DESC, key DESC LIMIT ?"
            .formatted(loadId == null ? "LIKE" : "="),
        HOLDER,
        LOAD + requireNonNullElse(loadId, "%"),
        limit);
  }

  /** The tables' states at a snapshot, by table id. */
  public static Map<Long, TableState> states(
      CatalogTransaction catalog, LakeMetadata metadata, long snapshot) {
    Map<Long, String> texts = new HashMap<>();
    catalog.forEach(
        row -> texts.put(row.getLong(1), row.getString(2)),
        "SELECT object_id, value FROM ducklake_tag WHERE key = ? AND "
            + CatalogTransaction.visibleAt(snapshot),
        STATE);
    Map<Long, TableState> states = new HashMap<>();
    for (LakeTable table : metadata.tables()) {
      String text = texts.get(table.id());
      if (text != null) {
        String[] parts = text.split(" ", 2);
        states.put(table.id(), new TableState(table.name(), Long.parseLong(parts[0]), parts[1]));
      }
    }
    return states;
  }

  public void record(HistoryEntry newEntry) {
    entry = newEntry;
  }

  /** Gives a table the state that it once had, or none. */
  public void restore(TableName table, @Nullable TableState state) {
    restored.put(table, Optional.ofNullable(state));
  }

  boolean isStored(CatalogTransaction catalog) {
    return entry != null && waybills(catalog, entry.loadId(), 1).contains(entry.waybill());
  }

  /**
   * @param ids of the tables that the commit writes
   */
  void write(
      SnapshotWriter writer,
      Map<TableName, Long> ids,
      LakeMetadata current,
      Function<String, LoadException> conflict) {
    List<TableState> changed = entry == null ? List.of() : entry.states();
    if (!changed.isEmpty() || !restored.isEmpty()) {
      Map<Long, TableState> stored = states(writer.catalog(), current, writer.snapshot());
      for (TableState state : changed) {
        long id = requireNonNull(ids.get(LakeMetadata.key(state.table())));
        if (version(stored.get(id)) + 1 != state.version()) {
          throw conflict.apply("another load moved the cursor of table " + state.table());
        }
        put(writer, id, state.version(), state.text());
      }
      restored.forEach(
          (table, state) -> {
            long id = requireNonNull(ids.get(LakeMetadata.key(table)));
            TableState now = stored.get(id);
            if (!state
                .map(TableState::text)
                .equals(Optional.ofNullable(now).map(TableState::text))) {
              put(writer, id, version(now) + 1, state.map(TableState::text).orElse(null));
            }
          });
    }
    if (entry != null) {
      if (entry.required() && !waybills(writer.catalog(), entry.loadId(), 1).isEmpty()) {
        throw conflict.apply("another load with the id " + quote(entry.loadId()) + " committed");
      }
      writer
          .rows()
          .insert("tag", HOLDER, writer.snapshot(), null, LOAD + entry.loadId(), entry.waybill());
    }
  }

  private static long version(@Nullable TableState state) {
    return state == null ? 0 : state.version();
  }

  private static void put(SnapshotWriter writer, long table, long version, @Nullable String text) {
    writer.touch(table);
    writer
        .rows()
        .execute(
            "UPDATE ducklake_tag SET end_snapshot = ? WHERE end_snapshot IS NULL AND object_id = ? AND key = ?",
            writer.snapshot(),
            table,
            STATE);
    if (text != null) {
      writer.rows().insert("tag", table, writer.snapshot(), null, STATE, version + " " + text);
    }
  }
}
