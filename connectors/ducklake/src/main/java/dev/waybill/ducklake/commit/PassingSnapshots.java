package dev.waybill.ducklake.commit;

import dev.waybill.ducklake.catalog.CatalogBatch;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.ducklake.metadata.OpenLake;
import dev.waybill.ducklake.metadata.Snapshots;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The snapshots of a sync that follows a log, of which the history keeps only some. The others
 * expire after a day, so that the catalog grows with the hours and not with the commits. No other
 * writer's snapshot is touched.
 */
public final class PassingSnapshots {
  /** In {@code commit_extra_info}. */
  static final String MARK = "waybill: passing";

  /** A reader or another load may still be at work on a younger snapshot. */
  private static final Duration KEPT = Duration.ofDays(1);

  private static final String IN_NO_SNAPSHOT =
      "end_snapshot IS NOT NULL AND NOT EXISTS (SELECT 1 FROM ducklake_snapshot WHERE snapshot_id >= begin_snapshot AND snapshot_id < end_snapshot)";

  /** A file that was registered is the user's to give up. */
  private static final String DEAD_FILES =
      """
      SELECT DISTINCT f.%1$s_id, s.path, s.path_is_relative, t.path, t.path_is_relative, f.path, f.path_is_relative
      FROM (SELECT * FROM ducklake_%1$s WHERE path LIKE '%%ducklake-%%' AND %2$s) AS f
        JOIN ducklake_table AS t USING (table_id) JOIN ducklake_schema AS s USING (schema_id)""";

  private PassingSnapshots() {}

  /** Marks the snapshot in which a waybill was stored. */
  static void mark(CatalogBatch rows, String waybillKey) {
    rows.execute(
        "UPDATE ducklake_snapshot_changes SET commit_extra_info = ? WHERE commit_extra_info IS NULL AND snapshot_id IN (SELECT begin_snapshot FROM ducklake_tag WHERE object_id = ? AND key = ?)",
        MARK,
        LakeHistory.WAYBILL_HOLDER,
        waybillKey);
  }

  /** Expires those that are due, and deletes the files that only they had. */
  public static void expire(OpenLake lake) {
    if (lake.address().read(PassingSnapshots::due).isEmpty()) {
      return;
    }
    Map<Long, String> files = new HashMap<>();
    try (CatalogTransaction catalog = lake.address().write()) {
      CatalogBatch rows = new CatalogBatch(catalog);
      delete(rows, "snapshot_id", due(catalog), "snapshot", "snapshot_changes");
      rows.execute(
          "DELETE FROM ducklake_tag WHERE key = ? AND " + IN_NO_SNAPSHOT, LakeHistory.STATE_KEY);
      rows.run();
      files.putAll(unlist(catalog, lake.metadata().dataPath()));
      catalog.commit();
    }
    // Whatever a crash leaves from here on stays scheduled, for any writer's clean-up.
    files.values().forEach(lake.store().io()::delete);
    try (CatalogTransaction catalog = lake.address().write()) {
      CatalogBatch rows = new CatalogBatch(catalog);
      delete(rows, "data_file_id", files.keySet(), "files_scheduled_for_deletion");
      rows.run();
      catalog.commit();
    }
  }

  /** A snapshot was in use until the next one came, so that is the one that must be old. */
  private static List<Long> due(CatalogTransaction catalog) {
    Instant limit = Instant.now().minus(KEPT);
    long lastOld =
        Snapshots.list(catalog).stream()
            .filter(snapshot -> snapshot.time().isBefore(limit))
            .mapToLong(Snapshots.Entry::id)
            .max()
            .orElse(0);
    return catalog.query(
        row -> row.getLong(1),
        "SELECT snapshot_id FROM ducklake_snapshot_changes WHERE commit_extra_info = ? AND snapshot_id < ?",
        MARK,
        lastOld);
  }

  /**
   * Schedules the files that no snapshot has for deletion, and returns their paths by their ids.
   */
  private static Map<Long, String> unlist(CatalogTransaction catalog, String dataPath) {
    Map<Long, String> data =
        dead(catalog, "data_file", "mapping_id IS NULL AND " + IN_NO_SNAPSHOT, dataPath);
    Map<Long, String> all = dead(catalog, "delete_file", IN_NO_SNAPSHOT, dataPath);
    CatalogBatch rows = new CatalogBatch(catalog);
    delete(rows, "delete_file_id", all.keySet(), "delete_file");
    delete(
        rows,
        "data_file_id",
        data.keySet(),
        "data_file",
        "file_column_stats",
        "file_variant_stats",
        "file_partition_value");
    all.putAll(data);
    all.forEach(
        (id, path) ->
            rows.insert(
                "files_scheduled_for_deletion",
                id,
                SnapshotWriter.relative(path, dataPath),
                path.startsWith(dataPath),
                Snapshots.now()));
    rows.run();
    return all;
  }

  private static Map<Long, String> dead(
      CatalogTransaction catalog, String kind, String condition, String dataPath) {
    Map<Long, String> paths = new HashMap<>();
    catalog.forEach(
        row -> paths.put(row.getLong(1), OwnedFiles.path(dataPath, row, 2)),
        DEAD_FILES.formatted(kind, condition));
    return paths;
  }

  private static void delete(
      CatalogBatch rows, String column, Collection<Long> ids, String... tables) {
    for (List<Long> some : CatalogBatch.chunks(List.copyOf(ids))) {
      for (String table : tables) {
        rows.execute("DELETE FROM ducklake_%s WHERE %s IN (?)".formatted(table, column), some);
      }
    }
  }
}
