package dev.waybill.ducklake.read;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.ducklake.metadata.LakeField;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.NameMapping;
import dev.waybill.ducklake.metadata.TableManifest;
import dev.waybill.files.table.DataFile;
import dev.waybill.files.table.ParquetTable;
import dev.waybill.files.table.TableField;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
      TableManifest.FileEntry file, TableManifest data, Map<Long, Map<String, TableField>> mapped) {
    Long mapping = file.mapping();
    return new DataFile(
        file.path(),
        file.bytes(),
        file.rows(),
        mapping == null
            ? Map.of()
            : folderValues(file, data.table(), data.mappings().getOrDefault(mapping, List.of())),
        file.hasDeletes() ? deletedRows(file, data) : null,
        null,
        mapping == null
            ? Map.of()
            : mapped.computeIfAbsent(mapping, id -> mappedFields(data.table(), List.of())),
        file.firstRowId(),
        file.hasRowsAfter(data.snapshot()) ? cutoff(data.snapshot()) : null);
  }

  /** The values of the columns that a registered file has in its path. */
  private static Map<String, @Nullable String> folderValues(
      TableManifest.FileEntry file, LakeTable table, List<NameMapping> mapping) {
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

  private static DeletedLakeRows deletedRows(TableManifest.FileEntry file, TableManifest data) {
    TableManifest.DeleteFile deletes = file.deletes();
    if (deletes != null && !deletes.format().equals("parquet")) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          "table %s marks deleted rows in the format %s, which Waybill does not implement; rewrite its files in DuckDB with ducklake_rewrite_data_files"
              .formatted(data.table().name(), Texts.quote(deletes.format())));
    }
    return new DeletedLakeRows(
        deletes == null ? null : deletes.path(), file.deletedInline(), data.snapshot());
  }

  /**
   * Compaction writes files that span snapshots, and stores with each row the one that added it.
   */
  static DataFile.Cutoff cutoff(long snapshot) {
    return new DataFile.Cutoff("_ducklake_internal_snapshot_id", snapshot);
  }
}
