package dev.waybill.ducklake.commit;

import dev.waybill.ducklake.catalog.CatalogBatch;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.Snapshots;
import java.time.Instant;
import java.util.List;

/** Takes files out of the catalog, and lists them for a later cleanup to delete. */
public record DeletionSchedule(CatalogBatch rows, String dataPath) {
  /**
   * A file that no snapshot lists any more.
   *
   * @param since when a reader of the latest snapshot could last have opened it
   */
  public record Unused(long id, String path, Instant since) {}

  public void addDataFiles(List<Unused> files) {
    add(
        files,
        "data_file_id",
        "data_file",
        "file_column_stats",
        "file_variant_stats",
        "file_partition_value");
  }

  public void addDeleteFiles(List<Unused> files) {
    add(files, "delete_file_id", "delete_file");
  }

  private void add(List<Unused> files, String key, String... tables) {
    rows.delete(key, files.stream().map(Unused::id).toList(), tables);
    for (Unused file : files) {
      rows.insert(
          "files_scheduled_for_deletion",
          file.id(),
          SnapshotWriter.relative(file.path(), dataPath),
          file.path().startsWith(dataPath),
          Snapshots.text(file.since()));
    }
  }

  public static List<Unused> read(CatalogTransaction catalog, String dataPath) {
    return catalog.query(
        row ->
            new Unused(
                row.getLong(1),
                LakeMetadata.path(dataPath, row, 2),
                Snapshots.instant(row.getString(4))),
        "SELECT data_file_id, path, path_is_relative, CAST(schedule_start AS VARCHAR) FROM ducklake_files_scheduled_for_deletion");
  }
}
