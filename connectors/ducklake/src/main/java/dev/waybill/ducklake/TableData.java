package dev.waybill.ducklake;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.files.table.StoredField;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Where a table's rows are at one snapshot.
 *
 * @param inlinedDeletes a table of the embedded DuckDB with file ids and positions, if there are
 *     any
 */
record TableData(
    LakeTable table,
    long snapshot,
    List<TableData.DataFile> files,
    Map<Long, List<NameMapping>> mappings,
    List<TableData.Inlined> inlined,
    @Nullable String inlinedDeletes) {
  private static final AtomicLong COPIES = new AtomicLong();

  /**
   * @param lastSnapshot for a file that spans snapshots, the last of them
   * @param deletedInline how many of its rows the catalog itself marks as deleted
   */
  record DataFile(
      long id,
      String path,
      long rows,
      long bytes,
      @Nullable Long firstRowId,
      @Nullable Long mapping,
      @Nullable Long lastSnapshot,
      @Nullable DeleteFile deletes,
      long deletedInline) {
    boolean hasDeletes() {
      return deletes != null || deletedInline > 0;
    }

    /** Whether every row of it is part of the snapshot. */
    boolean isWholeAt(long snapshot) {
      return !hasDeletes() && (lastSnapshot == null || lastSnapshot <= snapshot);
    }
  }

  record DeleteFile(long id, String path, String format, long rows) {}

  /**
   * Rows that the catalog holds.
   *
   * @param copy their table in the embedded DuckDB: the fields, then the row id
   */
  record Inlined(String table, String copy, List<StoredField> fields, long rows) {}

  /** The prefix of the system columns of inlined rows. */
  static String systemPrefix(Contents contents) {
    return contents.isVersionOneZero() ? "" : "_ducklake_";
  }

  static TableData read(Catalog catalog, Contents contents, LakeTable table) {
    contents.schemaFor(table.name());
    long snapshot = contents.head().id();
    String chosen = " WHERE table_id = " + table.id() + " AND " + Catalog.visibleAt(snapshot);
    Map<Long, DeleteFile> deletes = new HashMap<>();
    catalog.forEach(
        row ->
            deletes.put(
                row.getLong(1),
                new DeleteFile(
                    row.getLong(2),
                    Contents.path(table.folder(), row, 3),
                    requireNonNullElse(row.getString(5), "parquet"),
                    row.getLong(6))),
        "SELECT data_file_id, delete_file_id, path, path_is_relative, format, delete_count FROM ducklake_delete_file"
            + chosen);
    Map<Long, Long> deletedInline = new HashMap<>();
    String deletesTable = "ducklake_inlined_delete_" + table.id();
    String deletesCopy = null;
    if (catalog.hasTable(deletesTable)) {
      String begun = "begin_snapshot <= " + snapshot;
      catalog.forEach(
          row -> deletedInline.put(row.getLong(1), row.getLong(2)),
          "SELECT file_id, count(*) FROM %s WHERE %s GROUP BY file_id"
              .formatted(deletesTable, begun));
      deletesCopy = newCopy();
      catalog.copyTo(
          deletesCopy,
          deletesTable,
          List.of(Column.of("file_id", DataType.BIGINT), Column.of("row_id", DataType.BIGINT)),
          begun);
    }
    List<DataFile> files =
        catalog.query(
            row ->
                new DataFile(
                    row.getLong(1),
                    Contents.path(table.folder(), row, 2),
                    row.getLong(4),
                    row.getLong(5),
                    Catalog.optionalLong(row, 6),
                    Catalog.optionalLong(row, 7),
                    Catalog.optionalLong(row, 8),
                    deletes.get(row.getLong(1)),
                    deletedInline.getOrDefault(row.getLong(1), 0L)),
            "SELECT data_file_id, path, path_is_relative, record_count, file_size_bytes, row_id_start, mapping_id, partial_max FROM ducklake_data_file"
                + chosen
                + " ORDER BY data_file_id");
    return new TableData(
        table,
        snapshot,
        files,
        files.stream().anyMatch(file -> file.mapping() != null)
            ? NameMapping.read(catalog, table.id())
            : Map.of(),
        readInlined(catalog, contents, table),
        deletesCopy);
  }

  /** The catalog's tables of inlined rows for a table, by name, with their schema versions. */
  static Map<String, Long> inlinedTables(Catalog catalog, long table) {
    Map<String, Long> versions = new LinkedHashMap<>();
    catalog.forEach(
        row -> versions.put(row.getString(1), row.getLong(2)),
        "SELECT table_name, schema_version FROM ducklake_inlined_data_tables WHERE table_id = ? ORDER BY schema_version",
        table);
    return versions;
  }

  private static List<Inlined> readInlined(Catalog catalog, Contents contents, LakeTable table) {
    String prefix = systemPrefix(contents);
    String visible =
        Catalog.visibleAt(contents.head().id()).replaceAll("\\w+_snapshot", prefix + "$0");
    List<Inlined> all = new ArrayList<>();
    inlinedTables(catalog, table.id())
        .forEach(
            (name, version) -> {
              long rows =
                  catalog
                      .select(
                          "SELECT count(*) FROM %s WHERE %s".formatted(Dialect.name(name), visible),
                          row -> row.getLong(1))
                      .get(0);
              if (rows > 0) {
                long since =
                    catalog.number(
                        "SELECT coalesce(max(begin_snapshot), (SELECT min(begin_snapshot) FROM ducklake_table WHERE table_id = ?)) FROM ducklake_schema_versions WHERE table_id = ? AND schema_version <= ?",
                        table.id(),
                        table.id(),
                        version);
                List<Field> fields =
                    requireNonNull(Field.read(catalog, since, table.id()).get(table.id()));
                List<Column> columns = new ArrayList<>(fields.stream().map(Field::column).toList());
                columns.add(Column.of(prefix + "row_id", DataType.BIGINT));
                String copy = newCopy();
                catalog.copyTo(copy, name, columns, visible);
                all.add(
                    new Inlined(
                        name,
                        copy,
                        fields.stream().map(field -> StoredField.of(field.inFiles(null))).toList(),
                        rows));
              }
            });
    return all;
  }

  private static String newCopy() {
    return "memory.main.waybill_inlined_" + COPIES.incrementAndGet();
  }

  TableData only(Predicate<DataFile> chosen) {
    return new TableData(
        table, snapshot, files.stream().filter(chosen).toList(), mappings, inlined, inlinedDeletes);
  }

  /** The same rows, read as the columns of another definition of the table. */
  TableData as(LakeTable other) {
    return new TableData(other, snapshot, files, mappings, inlined, inlinedDeletes);
  }

  long bytes() {
    return files.stream().mapToLong(DataFile::bytes).sum();
  }

  /** The number of rows by the catalog's counts, which hold for the latest snapshot. */
  long latestRows() {
    return files.stream()
            .mapToLong(
                file ->
                    file.rows()
                        - file.deletedInline()
                        - (file.deletes() == null ? 0 : file.deletes().rows()))
            .sum()
        + inlined.stream().mapToLong(Inlined::rows).sum();
  }

  /** The number of rows, if the catalog alone tells it. */
  OptionalLong rowCount() {
    return files.stream().allMatch(file -> file.isWholeAt(snapshot))
        ? OptionalLong.of(
            files.stream().mapToLong(DataFile::rows).sum()
                + inlined.stream().mapToLong(Inlined::rows).sum())
        : OptionalLong.empty();
  }
}
