package dev.waybill.iceberg.target;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.TableName;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.api.run.LoadScope;
import dev.waybill.api.target.TableState;
import dev.waybill.kit.file.history.HistoryStore;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * Waybills, in the summaries of the snapshots that their loads made, and cursors, in a property of
 * their table, which expiring snapshots leaves alone.
 */
final class SnapshotHistory {
  static final String LOAD_ID = "waybill.load-id";
  static final String WAYBILL = "waybill.waybill";

  static final String STATE = "waybill.state";

  /** The id and the sequence number of the state's snapshot, once an expiry has cut that off. */
  private static final String EXPIRED_STATE = "waybill.expired-state1";

  private static final int OLD_METADATA_FILES = 10;

  private SnapshotHistory() {}

  /** What each of Waybill's snapshots says of its maker. */
  static Map<String, String> summary(LakeOptions options) {
    Map<String, String> summary = new HashMap<>(Map.of("engine-name", "waybill"));
    if (options.author() != null) {
      summary.put("author", options.author());
    }
    if (options.message() != null) {
      summary.put("message", options.message());
    }
    return summary;
  }

  /** The snapshots that still count: those that a rollback has undone do not. */
  private static Stream<Snapshot> snapshots(Table table) {
    return StreamSupport.stream(SnapshotUtil.currentAncestors(table).spliterator(), false)
        .filter(snapshot -> snapshot.summary() != null);
  }

  static boolean has(Table table, String loadId) {
    return ExpiredLoad.counted(table).anyMatch(load -> load.id().equals(loadId))
        || snapshots(table).anyMatch(snapshot -> isOf(snapshot, loadId));
  }

  /** The waybills in a table: all, or those with this id. */
  static List<HistoryStore.Waybill> waybills(Table table, @Nullable String loadId) {
    return Stream.concat(
            ExpiredLoad.counted(table)
                .filter(load -> loadId == null || load.id().equals(loadId))
                .map(load -> new HistoryStore.Waybill(load.millis(), load.waybill())),
            snapshots(table)
                .filter(snapshot -> snapshot.summary().containsKey(WAYBILL))
                .filter(snapshot -> loadId == null || isOf(snapshot, loadId))
                .map(
                    snapshot ->
                        new HistoryStore.Waybill(
                            snapshot.timestampMillis(),
                            requireNonNull(snapshot.summary().get(WAYBILL)))))
        .distinct()
        .toList();
  }

  /**
   * Keeps the cursor, and the waybills of the loads that were given an id. Those that a rollback
   * has undone go, as nothing would tell that any more.
   *
   * @param after the table without the expired snapshots
   */
  static void outliveExpiry(Table before, Table after) {
    Set<Long> ancestors = Set.copyOf(SnapshotUtil.currentAncestorIds(after));
    List<Snapshot> lost =
        snapshots(before).filter(snapshot -> !ancestors.contains(snapshot.snapshotId())).toList();
    Map<String, String> properties = new HashMap<>(before.properties());
    ExpiredLoad.replaceAll(
        properties,
        Stream.concat(
            ExpiredLoad.counted(before),
            lost.stream()
                .filter(snapshot -> snapshot.summary().containsKey(WAYBILL) && isNamed(snapshot))
                .map(ExpiredLoad::of)));
    if (state(before, new TableName(null, before.name())) == null) {
      properties.keySet().removeAll(Set.of(STATE, EXPIRED_STATE));
    } else {
      long anchor = snapshotOf(requireNonNull(properties.get(STATE)));
      lost.stream()
          .filter(snapshot -> snapshot.snapshotId() == anchor)
          .forEach(
              snapshot -> properties.put(EXPIRED_STATE, anchor + " " + snapshot.sequenceNumber()));
    }
    if (!properties.equals(before.properties())) {
      UpdateProperties update = after.updateProperties();
      before.properties().keySet().stream()
          .filter(key -> !properties.containsKey(key))
          .forEach(update::remove);
      properties.entrySet().stream()
          .filter(entry -> !entry.getValue().equals(before.properties().get(entry.getKey())))
          .forEach(entry -> update.set(entry.getKey(), entry.getValue()));
      update.commit();
    }
  }

  private static long snapshotOf(String state) {
    return Long.parseLong(state.split(" ", 3)[1]);
  }

  private static boolean isNamed(Snapshot snapshot) {
    return !LoadScope.mayHaveMade(
        requireNonNull(snapshot.summary().get(LOAD_ID)),
        Instant.ofEpochMilli(snapshot.timestampMillis()));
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
    long snapshot = snapshotOf(stored);
    String[] expired = table.properties().getOrDefault(EXPIRED_STATE, "").split(" ", 2);
    // A rollback leaves properties as they are, and the cursor must not run ahead of the rows.
    boolean undone =
        expired[0].equals(parts[1])
            ? Long.parseLong(expired[1]) > ExpiredLoad.lastCounted(table)
            : table.snapshot(snapshot) != null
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
