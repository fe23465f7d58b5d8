package dev.waybill.ducklake.metadata;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.ducklake.catalog.CatalogTransaction;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What a snapshot says that it did, such as {@code inserted_into_table:1}. */
public record SnapshotChanges(List<String> entries) {
  /** Those of the snapshots after one, and up to another, that have not expired. */
  public static NavigableMap<Long, SnapshotChanges> read(
      CatalogTransaction catalog, long after, long last) {
    NavigableMap<Long, SnapshotChanges> all = new TreeMap<>();
    catalog.forEach(
        row -> all.put(row.getLong(1), parse(requireNonNullElse(row.getString(2), ""))),
        "SELECT snapshot_id, changes_made FROM ducklake_snapshot LEFT JOIN ducklake_snapshot_changes USING (snapshot_id) WHERE snapshot_id > ? AND snapshot_id <= ?",
        after,
        last);
    return all;
  }

  /** Names are left out, as they may hold commas. */
  private static SnapshotChanges parse(String text) {
    return new SnapshotChanges(
        Stream.of(text.replaceAll("\"[^\"]*\"", "").split(",", -1))
            .filter(entry -> !entry.isEmpty())
            .toList());
  }

  public Stream<String> kinds() {
    return entries.stream().map(entry -> entry.split(":", -1)[0]);
  }

  /** The first of some kinds of change that it made to a table. */
  public Optional<String> made(Set<String> kinds, long table) {
    return kinds.stream().filter(kind -> entries.contains(kind + ":" + table)).sorted().findFirst();
  }
}
