package dev.waybill.iceberg.target;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.TableName;
import dev.waybill.api.target.TableState;
import dev.waybill.kit.file.history.HistoryStore;
import java.util.List;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * Waybills, in the summaries of the snapshots that their loads made, and cursors, in a property of
 * their table, which expiring snapshots leaves alone.
 */
final class SnapshotHistory {
  static final String LOAD_ID = "waybill.load-id";
  static final String WAYBILL = "waybill.waybill";

  private static final String STATE = "waybill.state";

  private static final int OLD_METADATA_FILES = 10;

  private SnapshotHistory() {}

  /** The snapshots that still count: those that a rollback has undone do not. */
  private static Stream<Snapshot> snapshots(Table table) {
    return StreamSupport.stream(SnapshotUtil.currentAncestors(table).spliterator(), false)
        .filter(snapshot -> snapshot.summary() != null);
  }

  static boolean has(Table table, String loadId) {
    return snapshots(table).anyMatch(snapshot -> isOf(snapshot, loadId));
  }

  /** The waybills in a table: all, or those with this id. */
  static List<HistoryStore.Waybill> waybills(Table table, @Nullable String loadId) {
    return snapshots(table)
        .filter(snapshot -> snapshot.summary().containsKey(WAYBILL))
        .filter(snapshot -> loadId == null || isOf(snapshot, loadId))
        .map(
            snapshot ->
                new HistoryStore.Waybill(
                    snapshot.timestampMillis(), requireNonNull(snapshot.summary().get(WAYBILL))))
        .toList();
  }

  private static boolean isOf(Snapshot snapshot, String loadId) {
    return loadId.equals(snapshot.summary().get(LOAD_ID));
  }

  static @Nullable TableState state(Table table, TableName name) {
    String stored = table.properties().get(STATE);
    if (stored == null) {
      return null;
    }
    String[] parts = stored.split(" ", 3);
    long snapshot = Long.parseLong(parts[1]);
    // A rollback leaves properties as they are, and the cursor must not run ahead of the rows.
    boolean undone =
        table.snapshot(snapshot) != null
            && !SnapshotUtil.currentAncestorIds(table).contains(snapshot);
    return undone ? null : new TableState(name, Long.parseLong(parts[0]), parts[2]);
  }

  /** Stores a state that holds from the table's current snapshot on. */
  static void store(TableState state, Table table) {
    table
        .updateProperties()
        .set(
            STATE,
            state.version() + " " + table.currentSnapshot().snapshotId() + " " + state.text())
        .commit();
  }

  /**
   * Has the catalog delete old metadata files, since each holds a whole copy of the state. No
   * snapshot needs them.
   */
  static void keepFewStates(Table table) {
    table
        .updateProperties()
        .set(TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true")
        .set(TableProperties.METADATA_PREVIOUS_VERSIONS_MAX, Integer.toString(OLD_METADATA_FILES))
        .commit();
  }
}
