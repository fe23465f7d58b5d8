package dev.waybill.iceberg.target;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * A load whose snapshot has expired. It is a line in a property of its table, named after its id.
 */
record ExpiredLoad(String id, long sequenceNumber, long millis, String waybill) {
  private static final String PREFIX = "waybill.expired1.";

  static ExpiredLoad of(Snapshot snapshot) {
    return new ExpiredLoad(
        requireNonNull(snapshot.summary().get(SnapshotHistory.LOAD_ID)),
        snapshot.sequenceNumber(),
        snapshot.timestampMillis(),
        requireNonNull(snapshot.summary().get(SnapshotHistory.WAYBILL)).strip());
  }

  /** Those that no rollback has undone. */
  static Stream<ExpiredLoad> counted(Table table) {
    long last = lastCounted(table);
    return table.properties().entrySet().stream()
        .filter(entry -> entry.getKey().startsWith(PREFIX))
        .flatMap(entry -> entry.getValue().lines().map(line -> parse(entry.getKey(), line)))
        .filter(load -> load.sequenceNumber <= last);
  }

  /**
   * The sequence number of the oldest ancestor. After a rollback to a tag, later ones are undone.
   */
  static long lastCounted(Table table) {
    return table.currentSnapshot() == null
        ? -1
        : SnapshotUtil.oldestAncestor(table).sequenceNumber();
  }

  private static ExpiredLoad parse(String key, String line) {
    String[] parts = line.split(" ", 3);
    return new ExpiredLoad(
        key.substring(PREFIX.length()),
        Long.parseLong(parts[0]),
        Long.parseLong(parts[1]),
        parts[2]);
  }

  /** Has a table's properties hold these, and no others. */
  static void replaceAll(Map<String, String> properties, Stream<ExpiredLoad> loads) {
    properties.keySet().removeIf(key -> key.startsWith(PREFIX));
    loads
        .distinct()
        .forEach(
            load ->
                properties.merge(
                    PREFIX + load.id,
                    load.sequenceNumber + " " + load.millis + " " + load.waybill + "\n",
                    String::concat));
  }
}
