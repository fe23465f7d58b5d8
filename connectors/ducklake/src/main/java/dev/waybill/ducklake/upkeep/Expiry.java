package dev.waybill.ducklake.upkeep;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.waybill.ducklake.catalog.CatalogBatch;
import dev.waybill.ducklake.catalog.CatalogDialect;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.ducklake.commit.DeletionSchedule;
import dev.waybill.ducklake.commit.OwnedFiles;
import dev.waybill.ducklake.commit.SnapshotWriter;
import dev.waybill.ducklake.metadata.InlinedTables;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.OpenLake;
import dev.waybill.ducklake.metadata.Snapshots;
import dev.waybill.kit.file.upkeep.FileCount;
import dev.waybill.kit.file.upkeep.UpkeepReport;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Drops snapshots, and what only they had. Files are not deleted, but scheduled for that. Cursors
 * and waybills are tags that have not ended, and so stay.
 */
final class Expiry {
  private static final String IN_NO_SNAPSHOT =
      "NOT EXISTS (SELECT 1 FROM ducklake_snapshot WHERE snapshot_id >= begin_snapshot AND snapshot_id < end_snapshot)";

  private static final String FILES =
      """
      SELECT f.%1$s_id, f.table_id, f.file_size_bytes, f.last, s.path, s.path_is_relative, t.path, t.path_is_relative, f.path, f.path_is_relative
      FROM (%2$s) AS f JOIN ducklake_table AS t USING (table_id) JOIN ducklake_schema AS s USING (schema_id)""";

  /** A file that goes with the snapshots. */
  record Released(DeletionSchedule.Unused file, long table, long bytes) {}

  private final CatalogTransaction catalog;
  private final LakeMetadata metadata;
  private final NavigableMap<Long, Instant> times = new TreeMap<>();
  private final Map<Long, Released> dataFiles = new HashMap<>();
  private final Map<Long, Released> deleteFiles = new HashMap<>();
  private List<Long> expired = List.of();

  /** The condition that a row of the catalog is in no snapshot that stays. */
  private String isDead = "";

  Expiry(CatalogTransaction catalog, LakeMetadata metadata) {
    this.catalog = catalog;
    this.metadata = metadata;
    Snapshots.list(catalog).forEach(snapshot -> times.put(snapshot.id(), snapshot.time()));
  }

  /** The snapshot that was the latest at a time, or else the oldest. A reader may still want it. */
  long currentAt(Instant time) {
    return times.descendingMap().entrySet().stream()
        .filter(snapshot -> !snapshot.getValue().isAfter(time))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(times.firstKey());
  }

  /** Chooses all snapshots before one, and finds their files. It writes nothing. */
  Expiry before(long kept) {
    expired = List.copyOf(times.headMap(kept).keySet());
    return findFiles("end_snapshot <= " + kept);
  }

  /** Chooses those of them that were let pass. */
  Expiry passingBefore(long kept) {
    String passing =
        catalog
            .dialect()
            .fill(
                "SELECT snapshot_id FROM ducklake_snapshot_changes WHERE commit_extra_info = ? AND snapshot_id < ?",
                SnapshotWriter.PASSING,
                kept);
    expired = catalog.select(passing, row -> row.getLong(1));
    return findFiles(
        IN_NO_SNAPSHOT.replace("WHERE", "WHERE snapshot_id NOT IN (" + passing + ") AND"));
  }

  private Expiry findFiles(String condition) {
    isDead = "(end_snapshot IS NOT NULL AND " + condition + ")";
    if (!expired.isEmpty()) {
      String data = "SELECT *, end_snapshot AS last FROM ducklake_data_file WHERE " + isDead;
      find("data_file", data, dataFiles);
      find(
          "delete_file",
          "SELECT *, end_snapshot AS last FROM ducklake_delete_file WHERE " + isDead,
          deleteFiles);
      find(
          "delete_file",
          "SELECT deletes.*, data.last FROM ducklake_delete_file AS deletes JOIN (%s) AS data USING (data_file_id)"
              .formatted(data),
          deleteFiles);
    }
    return this;
  }

  private void find(String kind, String query, Map<Long, Released> found) {
    catalog.forEach(
        row -> {
          Instant since =
              requireNonNullElse(times.ceilingEntry(row.getLong(4)), times.lastEntry()).getValue();
          String path = OwnedFiles.path(metadata.dataPath(), row, 5);
          found.putIfAbsent(
              row.getLong(1),
              new Released(
                  new DeletionSchedule.Unused(row.getLong(1), path, since),
                  row.getLong(2),
                  row.getLong(3)));
        },
        FILES.formatted(kind, query));
  }

  boolean isEmpty() {
    return expired.isEmpty();
  }

  List<Released> released() {
    return Stream.concat(dataFiles.values().stream(), deleteFiles.values().stream()).toList();
  }

  /** The time of the oldest snapshot that stays. */
  Instant oldestKept() {
    Set<Long> gone = Set.copyOf(expired);
    return times.entrySet().stream()
        .filter(snapshot -> !gone.contains(snapshot.getKey()))
        .findFirst()
        .orElseThrow()
        .getValue();
  }

  UpkeepReport report() {
    return UpkeepReport.expired(expired.size(), FileCount.of(released(), Released::bytes));
  }

  /** Whether the first release has dated the lake's first snapshot after its second. */
  boolean startsLate() {
    return times.containsKey(0L)
        && times.containsKey(1L)
        && times.firstEntry().getValue().isAfter(times.get(1L));
  }

  /** Makes the changes, in a transaction that may write. */
  void apply() {
    CatalogBatch rows = new CatalogBatch(catalog);
    if (startsLate()) {
      rows.execute(
          "UPDATE ducklake_snapshot SET snapshot_time = ? WHERE snapshot_id = 0",
          Snapshots.text(requireNonNull(times.get(1L)).minus(1, ChronoUnit.MICROS)));
    }
    if (!expired.isEmpty()) {
      DeletionSchedule schedule = new DeletionSchedule(rows, metadata.dataPath());
      schedule.addDataFiles(dataFiles.values().stream().map(Released::file).toList());
      schedule.addDeleteFiles(deleteFiles.values().stream().map(Released::file).toList());
      removeInlined(rows);
      removeTables(rows);
      Stream.of("schema", "view", "tag", "macro")
          .forEach(name -> rows.add("DELETE FROM ducklake_%s WHERE %s".formatted(name, isDead)));
      removeChildren(rows, "macro_id", "macro", "macro_impl", "macro_parameters");
      removeChildren(rows, "mapping_id", "column_mapping", "name_mapping");
      // Last, as the conditions above may ask for them.
      rows.delete("snapshot_id", expired, "snapshot", "snapshot_changes");
    }
    rows.run();
  }

  private void removeInlined(CatalogBatch rows) {
    for (long table :
        catalog.query(
            row -> row.getLong(1), "SELECT DISTINCT table_id FROM ducklake_inlined_data_tables")) {
      InlinedTables inlined = new InlinedTables(catalog, metadata, table);
      inlined
          .names()
          .forEach(
              name ->
                  rows.add(
                      "DELETE FROM "
                          + CatalogDialect.name(name)
                          + " WHERE "
                          + inlined.spell(isDead)));
    }
    dataFiles.values().stream()
        .collect(groupingBy(Released::table, mapping(released -> released.file().id(), toList())))
        .forEach(
            (table, files) -> {
              if (catalog.hasTable(InlinedTables.ofDeletes(table))) {
                rows.delete("file_id", files, "inlined_delete_" + table);
              }
            });
  }

  private void removeTables(CatalogBatch rows) {
    List<Long> dead =
        catalog.select(
            "SELECT table_id FROM ducklake_table EXCEPT SELECT table_id FROM ducklake_table WHERE NOT "
                + isDead,
            row -> row.getLong(1));
    for (long table : dead) {
      Stream.concat(
              new InlinedTables(catalog, metadata, table).names().stream(),
              Stream.of(InlinedTables.ofDeletes(table)))
          .forEach(name -> rows.add("DROP TABLE IF EXISTS " + CatalogDialect.name(name)));
      rows.execute("DELETE FROM ducklake_metadata WHERE scope = 'table' AND scope_id = ?", table);
    }
    rows.delete(
        "table_id",
        dead,
        "table",
        "table_stats",
        "table_column_stats",
        "partition_info",
        "partition_column",
        "column",
        "column_tag",
        "sort_info",
        "sort_expression",
        "schema_versions",
        "inlined_data_tables",
        "column_mapping");
  }

  private static void removeChildren(
      CatalogBatch rows, String key, String parent, String... children) {
    for (String child : children) {
      rows.add(
          "DELETE FROM ducklake_%1$s WHERE %2$s NOT IN (SELECT %2$s FROM ducklake_%3$s)"
              .formatted(child, key, parent));
    }
  }

  /**
   * Plans an expiry, and makes it unless there is nothing to do.
   *
   * @param choice calls {@link #before} or {@link #passingBefore}
   */
  static Expiry run(OpenLake lake, UnaryOperator<Expiry> choice, boolean dryRun) {
    Expiry planned =
        lake.address().read(catalog -> choice.apply(new Expiry(catalog, lake.metadata())));
    if (dryRun || (planned.isEmpty() && !planned.startsLate())) {
      return planned;
    }
    return lake.address()
        .change(
            catalog -> {
              Expiry expiry = choice.apply(new Expiry(catalog, lake.metadata()));
              expiry.apply();
              return expiry;
            });
  }
}
