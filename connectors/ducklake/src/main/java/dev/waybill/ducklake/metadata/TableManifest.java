package dev.waybill.ducklake.metadata;

import static dev.waybill.ducklake.catalog.CatalogTransaction.optionalLong;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.files.table.InlinedRows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Where a table's rows are at one snapshot, or were in the snapshots up to it. */
public record TableManifest(
    LakeTable table,
    long snapshot,
    List<FileEntry> files,
    Map<Long, List<NameMapping>> mappings,
    List<InlinedRows> inlined) {

  /** The rows of the metadata's snapshot. */
  public static TableManifest read(
      CatalogTransaction catalog, LakeMetadata metadata, LakeTable table) {
    return read(catalog, metadata, table, metadata.head().id());
  }

  public static TableManifest read(
      CatalogTransaction catalog, LakeMetadata metadata, LakeTable table, long snapshot) {
    metadata.schemaFor(table.name());
    return ofFiles(catalog, table, snapshot, CatalogTransaction.visibleAt(snapshot))
        .with(new InlinedTables(catalog, metadata, table.id()).rowsAt(snapshot));
  }

  /** The files that any snapshot from one to another has, and no inlined rows. */
  public static TableManifest filesBetween(
      CatalogTransaction catalog, LakeTable table, long first, long last) {
    return ofFiles(
        catalog,
        table,
        last,
        "begin_snapshot <= %s AND (end_snapshot IS NULL OR end_snapshot > %s)"
            .formatted(last, first));
  }

  private static TableManifest ofFiles(
      CatalogTransaction catalog, LakeTable table, long snapshot, String condition) {
    Map<Long, List<FileEntry.DeleteFile>> deleteFiles = new HashMap<>();
    catalog.forEach(
        row ->
            deleteFiles
                .computeIfAbsent(row.getLong(1), file -> new ArrayList<>())
                .add(
                    new FileEntry.DeleteFile(
                        row.getLong(2),
                        LakeMetadata.path(table.folder(), row, 3),
                        requireNonNullElse(row.getString(5), "parquet"),
                        row.getLong(6),
                        row.getLong(7),
                        row.getLong(8),
                        optionalLong(row, 9))),
        "SELECT data_file_id, delete_file_id, path, path_is_relative, format, delete_count, file_size_bytes, begin_snapshot, end_snapshot FROM ducklake_delete_file WHERE table_id = ? AND begin_snapshot <= ?",
        table.id(),
        snapshot);
    Map<Long, Map<Long, Long>> deletedInline = new HashMap<>();
    String deletesTable = InlinedTables.ofDeletes(table.id());
    if (catalog.hasTable(deletesTable)) {
      catalog.forEach(
          row ->
              deletedInline
                  .computeIfAbsent(row.getLong(1), file -> new TreeMap<>())
                  .merge(row.getLong(2), row.getLong(3), Math::min),
          "SELECT file_id, row_id, begin_snapshot FROM %s WHERE begin_snapshot <= ?"
              .formatted(deletesTable),
          snapshot);
    }
    List<FileEntry> files =
        catalog.query(
            row ->
                new FileEntry(
                    row.getLong(1),
                    LakeMetadata.path(table.folder(), row, 2),
                    row.getLong(4),
                    row.getLong(5),
                    row.getLong(6),
                    optionalLong(row, 7),
                    optionalLong(row, 8),
                    optionalLong(row, 9),
                    optionalLong(row, 10),
                    optionalLong(row, 11),
                    deleteFiles.getOrDefault(row.getLong(1), List.of()),
                    deletedInline.getOrDefault(row.getLong(1), Map.of())),
            "SELECT data_file_id, path, path_is_relative, record_count, file_size_bytes, begin_snapshot, end_snapshot, partial_max, row_id_start, mapping_id, partition_id FROM ducklake_data_file WHERE table_id = ? AND %s ORDER BY begin_snapshot, data_file_id"
                .formatted(condition),
            table.id());
    return new TableManifest(
        table,
        snapshot,
        files,
        files.stream().anyMatch(file -> file.mapping() != null)
            ? NameMapping.read(catalog, table.id())
            : Map.of(),
        List.of());
  }

  public TableManifest only(Predicate<FileEntry> chosen) {
    return withFiles(files.stream().filter(chosen).toList());
  }

  public TableManifest withFiles(List<FileEntry> some) {
    return new TableManifest(table, snapshot, some, mappings, inlined);
  }

  public TableManifest with(List<InlinedRows> rows) {
    return new TableManifest(table, snapshot, files, mappings, rows);
  }

  /** The same rows, read as the columns of another definition of the table. */
  public TableManifest as(LakeTable other) {
    return new TableManifest(other, snapshot, files, mappings, inlined);
  }

  public long bytes() {
    return files.stream().mapToLong(FileEntry::bytes).sum();
  }

  public long inlinedRows() {
    return inlined.stream().mapToLong(InlinedRows::rows).sum();
  }
}
