package dev.waybill.ducklake.metadata;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.ducklake.catalog.CatalogDialect;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.files.table.InlinedRows;
import dev.waybill.files.table.StoredField;
import dev.waybill.files.table.TableField;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a table's rows are at one snapshot. */
public record TableManifest(
    LakeTable table,
    long snapshot,
    List<TableManifest.FileEntry> files,
    Map<Long, List<NameMapping>> mappings,
    List<InlinedRows> inlined) {
  private static final AtomicLong COPIES = new AtomicLong();

  /**
   * A data file's entry in the catalog.
   *
   * @param lastSnapshot for a file that spans snapshots, the last of them
   * @param deletedInline the positions of the rows that the catalog itself marks as deleted
   */
  public record FileEntry(
      long id,
      String path,
      long rows,
      long bytes,
      @Nullable Long firstRowId,
      @Nullable Long mapping,
      @Nullable Long lastSnapshot,
      @Nullable DeleteFile deletes,
      List<Long> deletedInline) {
    public boolean hasDeletes() {
      return deletes != null || !deletedInline.isEmpty();
    }

    public boolean hasRowsAfter(long snapshot) {
      return lastSnapshot != null && lastSnapshot > snapshot;
    }

    /** Whether every row of it is part of the snapshot. */
    public boolean isWholeAt(long snapshot) {
      return !hasDeletes() && !hasRowsAfter(snapshot);
    }
  }

  public record DeleteFile(long id, String path, String format, long rows) {}

  /** The prefix of the system columns of inlined rows. */
  public static String systemPrefix(LakeMetadata metadata) {
    return metadata.isVersionOneZero() ? "" : "_ducklake_";
  }

  public static TableManifest read(
      CatalogTransaction catalog, LakeMetadata metadata, LakeTable table) {
    metadata.schemaFor(table.name());
    long snapshot = metadata.head().id();
    String chosen =
        " WHERE table_id = " + table.id() + " AND " + CatalogTransaction.visibleAt(snapshot);
    Map<Long, DeleteFile> deletes = new HashMap<>();
    catalog.forEach(
        row ->
            deletes.put(
                row.getLong(1),
                new DeleteFile(
                    row.getLong(2),
                    LakeMetadata.path(table.folder(), row, 3),
                    requireNonNullElse(row.getString(5), "parquet"),
                    row.getLong(6))),
        "SELECT data_file_id, delete_file_id, path, path_is_relative, format, delete_count FROM ducklake_delete_file"
            + chosen);
    Map<Long, List<Long>> deletedInline = new HashMap<>();
    String deletesTable = "ducklake_inlined_delete_" + table.id();
    if (catalog.hasTable(deletesTable)) {
      catalog.forEach(
          row ->
              deletedInline
                  .computeIfAbsent(row.getLong(1), file -> new ArrayList<>())
                  .add(row.getLong(2)),
          "SELECT file_id, row_id FROM %s WHERE begin_snapshot <= ?".formatted(deletesTable),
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
                    CatalogTransaction.optionalLong(row, 6),
                    CatalogTransaction.optionalLong(row, 7),
                    CatalogTransaction.optionalLong(row, 8),
                    deletes.get(row.getLong(1)),
                    deletedInline.getOrDefault(row.getLong(1), List.of())),
            "SELECT data_file_id, path, path_is_relative, record_count, file_size_bytes, row_id_start, mapping_id, partial_max FROM ducklake_data_file"
                + chosen
                + " ORDER BY data_file_id");
    return new TableManifest(
        table,
        snapshot,
        files,
        files.stream().anyMatch(file -> file.mapping() != null)
            ? NameMapping.read(catalog, table.id())
            : Map.of(),
        readInlined(catalog, metadata, table));
  }

  /** The catalog's tables of inlined rows for a table, by name, with their schema versions. */
  public static Map<String, Long> inlinedTables(CatalogTransaction catalog, long table) {
    Map<String, Long> versions = new LinkedHashMap<>();
    catalog.forEach(
        row -> versions.put(row.getString(1), row.getLong(2)),
        "SELECT table_name, schema_version FROM ducklake_inlined_data_tables WHERE table_id = ? ORDER BY schema_version",
        table);
    return versions;
  }

  private static List<InlinedRows> readInlined(
      CatalogTransaction catalog, LakeMetadata metadata, LakeTable table) {
    String prefix = systemPrefix(metadata);
    String visible =
        CatalogTransaction.visibleAt(metadata.head().id())
            .replaceAll("\\w+_snapshot", prefix + "$0");
    List<InlinedRows> all = new ArrayList<>();
    inlinedTables(catalog, table.id())
        .forEach(
            (name, version) -> {
              long rows =
                  catalog
                      .select(
                          "SELECT count(*) FROM %s WHERE %s"
                              .formatted(CatalogDialect.name(name), visible),
                          row -> row.getLong(1))
                      .get(0);
              if (rows > 0) {
                long since =
                    catalog.number(
                        "SELECT coalesce(max(begin_snapshot), (SELECT min(begin_snapshot) FROM ducklake_table WHERE table_id = ?)) FROM ducklake_schema_versions WHERE table_id = ? AND schema_version <= ?",
                        table.id(),
                        table.id(),
                        version);
                List<LakeField> fields =
                    requireNonNull(LakeField.read(catalog, since, table.id()).get(table.id()));
                List<Column> columns =
                    new ArrayList<>(fields.stream().map(LakeField::column).toList());
                columns.add(Column.of(prefix + "row_id", DataType.BIGINT));
                String copy = newCopy();
                catalog.copyTo(copy, name, columns, visible);
                all.add(
                    new InlinedRows(
                        name,
                        copy,
                        Stream.concat(
                                fields.stream().map(field -> field.inFiles(null)),
                                Stream.of(TableField.ROW_ID))
                            .map(StoredField::of)
                            .toList(),
                        rows));
              }
            });
    return all;
  }

  private static String newCopy() {
    return "memory.main.waybill_inlined_" + COPIES.incrementAndGet();
  }

  public TableManifest only(Predicate<FileEntry> chosen) {
    return new TableManifest(
        table, snapshot, files.stream().filter(chosen).toList(), mappings, inlined);
  }

  /** The same rows, read as the columns of another definition of the table. */
  public TableManifest as(LakeTable other) {
    return new TableManifest(other, snapshot, files, mappings, inlined);
  }

  public long bytes() {
    return files.stream().mapToLong(FileEntry::bytes).sum();
  }

  /** The number of rows by the catalog's counts, which hold for the latest snapshot. */
  public long latestRows() {
    return files.stream()
            .mapToLong(
                file ->
                    file.rows()
                        - file.deletedInline().size()
                        - (file.deletes() == null ? 0 : file.deletes().rows()))
            .sum()
        + inlined.stream().mapToLong(InlinedRows::rows).sum();
  }
}
