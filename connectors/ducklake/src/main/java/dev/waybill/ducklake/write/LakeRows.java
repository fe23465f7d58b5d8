package dev.waybill.ducklake.write;

import dev.waybill.ducklake.commit.RowDeleter;
import dev.waybill.ducklake.metadata.TableManifest;
import dev.waybill.ducklake.read.TableListing;
import dev.waybill.files.table.ParquetTable;
import dev.waybill.files.table.TableStore;
import dev.waybill.kit.file.table.StagedFile;
import dev.waybill.kit.file.table.StoredRows;
import dev.waybill.sql.DuckDb;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A table's stored rows, which are deleted in delete files, with whole files, or in the catalog.
 */
final class LakeRows implements StoredRows {
  private final TableManifest stored;
  private final ParquetTable table;
  private final RowDeleter deleter;
  private final DuckDb connection;

  LakeRows(TableManifest stored, RowDeleter deleter, DuckDb connection) {
    this.stored = stored;
    this.deleter = deleter;
    this.connection = connection;
    table = TableListing.withRowIds(stored);
  }

  @Override
  public ParquetTable table() {
    return table;
  }

  @Override
  public TableStore store() {
    return deleter.lake().store();
  }

  @Override
  public List<StagedFile> rewrite(String query, Path path, DuckDb writer) {
    return deleter.layout().writeWithRowIds(query, path, writer);
  }

  @Override
  public void deletePositions(String positions, DuckDb reader) {
    Map<Integer, Long> touched = new TreeMap<>();
    reader.forEach(
        "SELECT file, count(*) FROM %s GROUP BY file".formatted(positions),
        row -> touched.put(row.getInt(1), row.getLong(2)));
    touched.forEach(
        (index, count) -> {
          String inFile = "SELECT pos FROM %s WHERE file = %s".formatted(positions, index);
          if (index < stored.files().size()) {
            deleter.delete(stored.files().get(index), inFile, count, reader);
          } else {
            deleter
                .change()
                .removeInlinedRows(
                    stored.inlined().get(index - stored.files().size()).name(),
                    reader.query(inFile, row -> row.getLong(1)));
          }
        });
  }

  @Override
  public void removeFiles(List<Integer> indexes) {
    indexes.forEach(index -> deleter.endFile(stored.files().get(index), connection));
  }
}
