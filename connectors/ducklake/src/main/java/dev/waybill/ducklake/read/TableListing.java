package dev.waybill.ducklake.read;

import dev.waybill.api.concurrent.Closer;
import dev.waybill.ducklake.metadata.DeletedLakeRows;
import dev.waybill.ducklake.metadata.FileEntry;
import dev.waybill.ducklake.metadata.LakeField;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.NameMapping;
import dev.waybill.ducklake.metadata.SystemFields;
import dev.waybill.ducklake.metadata.TableManifest;
import dev.waybill.files.table.DataFile;
import dev.waybill.files.table.ParquetTable;
import dev.waybill.files.table.TableField;
import dev.waybill.files.table.TableStore;
import dev.waybill.sql.DuckDb;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Describes a lake's table to the reader that all table formats share. */
public final class TableListing {
  private TableListing() {}

  /** The table's columns and rows. */
  public static ParquetTable of(TableManifest data, List<String> decisions) {
    return of(data, data.table().fileFields(), decisions);
  }

  /** The same, with each row's id after its columns. */
  public static ParquetTable withRowIds(TableManifest data) {
    return of(data, data.table().fileFieldsWithRowId(), List.of());
  }

  /**
   * Every row that the files and the inlined rows hold, deleted or not, with its id and its {@link
   * SystemFields}.
   */
  public static ParquetTable versions(TableManifest data) {
    ParquetTable listed = withRowIds(data);
    List<DataFile> files = new ArrayList<>();
    for (FileEntry entry : data.files()) {
      DataFile file = listed.files().get(files.size());
      Map<String, @Nullable String> constants = new HashMap<>(file.constants());
      constants.put(SystemFields.REMOVED.name(), Objects.toString(entry.end(), null));
      if (entry.lastSnapshot() == null) {
        constants.put(SystemFields.ADDED.name(), Long.toString(entry.begin()));
      }
      files.add(
          new DataFile(
              file.path(),
              file.bytes(),
              file.rows(),
              constants,
              null,
              null,
              file.mappedFields(),
              file.firstRowId(),
              null));
    }
    List<TableField> fields = new ArrayList<>(listed.fields());
    fields.addAll(List.of(SystemFields.ADDED, SystemFields.REMOVED));
    return new ParquetTable(fields, files, null, null, List.of(), false, data.inlined());
  }

  /** The rows at any snapshot. Only files with deletes, or with later rows, are read for it. */
  public static long count(TableManifest data, TableStore store, DuckDb duckDb) {
    return count(data, file -> file.isWholeAt(data.snapshot()), store, duckDb);
  }

  /** The same at the latest snapshot, for which the catalog's counts of deletes hold too. */
  public static long countLatest(TableManifest data, TableStore store, DuckDb duckDb) {
    return count(data, file -> file.deleteFilesAt(data.snapshot()).size() <= 1, store, duckDb);
  }

  private static long count(
      TableManifest data, Predicate<FileEntry> isCounted, TableStore store, DuckDb duckDb) {
    long counted =
        data.inlinedRows()
            + data.files().stream()
                .filter(isCounted)
                .mapToLong(file -> file.rows() - file.deletedRows())
                .sum();
    TableManifest rest = data.only(isCounted.negate()).with(List.of());
    if (rest.files().isEmpty()) {
      return counted;
    }
    try (Closer closer = new Closer()) {
      return counted
          + duckDb.queryLong(
              "SELECT count(*) FROM (%s)"
                  .formatted(of(rest, List.of()).query(store, duckDb, closer)));
    }
  }

  private static ParquetTable of(
      TableManifest data, List<TableField> fields, List<String> decisions) {
    Map<Long, Map<String, TableField>> mapped = new HashMap<>();
    data.mappings().forEach((id, mapping) -> mapped.put(id, mappedFields(data.table(), mapping)));
    return new ParquetTable(
        fields,
        data.files().stream().map(file -> dataFile(file, data, mapped)).toList(),
        null,
        data.table().comment(),
        decisions,
        false,
        data.inlined());
  }

  private static Map<String, TableField> mappedFields(LakeTable table, List<NameMapping> mapping) {
    return table.fields().stream()
        .collect(Collectors.toMap(LakeField::name, field -> field.inFiles(mapping)));
  }

  private static DataFile dataFile(
      FileEntry file, TableManifest data, Map<Long, Map<String, TableField>> mapped) {
    Long mapping = file.mapping();
    return new DataFile(
        file.path(),
        file.bytes(),
        file.rows(),
        mapping == null
            ? Map.of()
            : folderValues(file, data.table(), data.mappings().getOrDefault(mapping, List.of())),
        file.hasDeletes() ? DeletedLakeRows.at(data.snapshot(), file, data.table()) : null,
        null,
        mapping == null
            ? Map.of()
            : mapped.computeIfAbsent(mapping, id -> mappedFields(data.table(), List.of())),
        file.firstRowId(),
        file.hasRowsAfter(data.snapshot()) ? cutoff(data.snapshot()) : null);
  }

  /** The values of the columns that a registered file has in its path. */
  private static Map<String, @Nullable String> folderValues(
      FileEntry file, LakeTable table, List<NameMapping> mapping) {
    Map<String, @Nullable String> values = new HashMap<>();
    for (LakeField field : table.fields()) {
      NameMapping entry = NameMapping.entry(field, mapping);
      if (entry != null && entry.fromPath()) {
        values.put(
            field.name(), NameMapping.folderValue(file.path(), entry.source(), field).orElse(null));
      }
    }
    return values;
  }

  /**
   * Compaction writes files that span snapshots, and stores with each row the one that added it.
   */
  private static DataFile.Cutoff cutoff(long snapshot) {
    return new DataFile.Cutoff(SystemFields.ADDED.name(), snapshot);
  }
}
