package dev.waybill.ducklake.write;

import dev.waybill.ducklake.commit.LakeTableChange;
import dev.waybill.ducklake.commit.PendingFiles;
import dev.waybill.ducklake.metadata.TableManifest;
import dev.waybill.ducklake.read.DeletedLakeRows;
import dev.waybill.ducklake.read.TableListing;
import dev.waybill.files.table.ParquetTable;
import dev.waybill.files.table.TableStore;
import dev.waybill.kit.file.table.StagedFile;
import dev.waybill.kit.file.table.StoredRows;
import dev.waybill.sql.DuckDb;
import java.nio.file.Path;
import java.util.List;

/**
 * A table's stored rows, which are deleted in delete files, with whole files, or in the catalog.
 */
final class LakeRows implements StoredRows {
  private final TableManifest stored;
  private final ParquetTable table;
  private final TableStore store;
  private final LakeLayout layout;
  private final LakeTableChange change;
  private final PendingFiles pending;

  LakeRows(
      TableManifest stored,
      TableStore store,
      LakeLayout layout,
      LakeTableChange change,
      PendingFiles pending) {
    this.stored = stored;
    this.store = store;
    this.layout = layout;
    this.change = change;
    this.pending = pending;
    table = TableListing.withRowIds(stored);
  }

  @Override
  public ParquetTable table() {
    return table;
  }

  @Override
  public TableStore store() {
    return store;
  }

  @Override
  public List<StagedFile> rewrite(String query, Path path, DuckDb connection) {
    return layout.writeWithRowIds(query, path, connection);
  }

  @Override
  public void deletePositions(String positions, DuckDb connection) {
    List<Integer> touched =
        connection.query(
            "SELECT DISTINCT file FROM %s ORDER BY 1".formatted(positions), row -> row.getInt(1));
    for (int index : touched) {
      String inFile = "SELECT pos FROM %s WHERE file = %s".formatted(positions, index);
      if (index < stored.files().size()) {
        delete(stored.files().get(index), inFile, connection);
      } else {
        change.removeInlinedRows(
            stored.inlined().get(index - stored.files().size()).name(),
            connection.query(inFile, row -> row.getLong(1)));
      }
    }
  }

  /** A new delete file repeats the positions of the one that it replaces, but no inlined ones. */
  private void delete(TableManifest.FileEntry file, String positions, DuckDb connection) {
    TableManifest.DeleteFile old = file.deletes();
    String all =
        old == null
            ? positions
            : positions
                + " UNION "
                + DeletedLakeRows.positions(old.path(), stored.snapshot(), store, connection);
    long deleted =
        connection.queryLong(
            "SELECT count(*) FROM (%s UNION SELECT unnest(CAST(%s AS BIGINT[])))"
                .formatted(all, file.deletedInline()));
    if (deleted == file.rows()) {
      change.removeFile(file.id());
    } else {
      StagedFile deletes = layout.writeDeletes(file.path(), all, pending.newPath(), connection);
      change.setDeleteFile(file.id(), pending.addDeleteFile(deletes, stored.table().folder()));
    }
  }

  @Override
  public void removeFiles(List<Integer> indexes) {
    indexes.forEach(index -> change.removeFile(stored.files().get(index).id()));
  }
}
