package dev.waybill.ducklake.metadata;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.files.table.DeletedPositions;
import dev.waybill.files.table.FileSql;
import dev.waybill.files.table.StoredField;
import dev.waybill.files.table.TableStore;
import dev.waybill.sql.DuckDb;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.LongConsumer;

/**
 * The deleted rows of one data file at a snapshot: the union of what its delete files and the
 * catalog say.
 *
 * @param files the first snapshot of each delete file, by its path
 * @param inlined the snapshot of each position that the catalog lists
 */
public record DeletedLakeRows(Map<String, Long> files, Map<Long, Long> inlined, long snapshot)
    implements DeletedPositions {

  /** Enough to tell which rows are deleted. */
  public static DeletedLakeRows at(long snapshot, FileEntry file, LakeTable table) {
    return of(file.deleteFilesAt(snapshot), file, snapshot, table);
  }

  /** Enough to tell when each was, too. */
  public static DeletedLakeRows upTo(long snapshot, FileEntry file, LakeTable table) {
    return of(file.deleteFiles(), file, snapshot, table);
  }

  private static DeletedLakeRows of(
      List<FileEntry.DeleteFile> some, FileEntry file, long snapshot, LakeTable table) {
    Map<String, Long> files = new TreeMap<>();
    for (FileEntry.DeleteFile deletes : some) {
      if (!deletes.format().equals("parquet")) {
        throw new LoadException(
            ErrorCode.UNSUPPORTED_LOCATION,
            "table %s marks deleted rows in the format %s, which Waybill does not implement; rewrite its files in DuckDB with ducklake_rewrite_data_files"
                .formatted(table.name(), Texts.quote(deletes.format())));
      }
      files.put(deletes.path(), deletes.begin());
    }
    return new DeletedLakeRows(files, file.deletedInline(), snapshot);
  }

  /** The catalog's count includes those of later snapshots. */
  @Override
  public OptionalLong count() {
    return OptionalLong.empty();
  }

  @Override
  public void read(TableStore store, DuckDb duckDb, LongConsumer deleted) {
    inlined.keySet().forEach(deleted::accept);
    for (String path : files.keySet()) {
      duckDb.forEach(inFile(path, store, duckDb), row -> deleted.accept(row.getLong(1)));
    }
  }

  /** Selects each position once as {@code pos}, with the {@code snapshot} that deleted it. */
  public String query(TableStore store, DuckDb duckDb) {
    List<String> parts = new ArrayList<>();
    parts.add(
        "SELECT unnest(CAST(%s AS BIGINT[])) AS pos, unnest(CAST(%s AS BIGINT[])) AS snapshot"
            .formatted(inlined.keySet(), inlined.values()));
    files.keySet().forEach(path -> parts.add(inFile(path, store, duckDb)));
    return "SELECT pos, min(snapshot) AS snapshot FROM (%s) GROUP BY pos"
        .formatted(FileSql.union(parts));
  }

  private String inFile(String path, TableStore store, DuckDb duckDb) {
    Path local = store.verifiedParquet(path);
    List<StoredField> layout = StoredField.read(local, path, duckDb);
    int stated = StoredField.indexOf(layout, SystemFields.ADDED.name());
    return "SELECT %s AS pos, CAST(%s AS BIGINT) AS snapshot FROM %s WHERE snapshot <= %s"
        .formatted(
            FileSql.column(StoredField.indexOf(layout, "pos")),
            stated < 0 ? files.get(path) : FileSql.column(stated),
            FileSql.parquet(List.of(local), layout),
            snapshot);
  }
}
