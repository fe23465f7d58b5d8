package dev.waybill.ducklake.write;

import dev.waybill.ducklake.commit.LakeTableChange;
import dev.waybill.ducklake.metadata.TableFiles;
import dev.waybill.ducklake.read.DeletedLakeRows;
import dev.waybill.files.table.LocatedRows;
import dev.waybill.files.table.TableStore;
import dev.waybill.sql.DuckDb;

/** Deletes rows of a table: in delete files, by ending whole files, or in the catalog. */
final class RowDeletion {
  private final TableFiles data;
  private final TableStore store;
  private final DuckDb connection;
  private final String rows;

  /**
   * @param data the files to which {@link LocatedRows#FILE} refers
   * @param rows a table with the {@link LocatedRows#FILE} and {@link LocatedRows#POSITION} of rows
   *     that are not yet deleted
   */
  RowDeletion(TableFiles data, String rows, TableStore store, DuckDb connection) {
    this.data = data;
    this.rows = rows;
    this.store = store;
    this.connection = connection;
  }

  /** Writes the delete files, and notes all in the change. */
  void addTo(LakeTableChange change, LakeFileWriter writer) {
    for (int index :
        connection.query(
            "SELECT DISTINCT %s FROM %s ORDER BY 1".formatted(LocatedRows.FILE, rows),
            row -> row.getInt(1))) {
      String positions =
          "SELECT %s AS pos FROM %s WHERE %s = %s"
              .formatted(LocatedRows.POSITION, rows, LocatedRows.FILE, index);
      if (index < data.files().size()) {
        delete(data.files().get(index), positions, change, writer);
      } else {
        change.endedInline.put(
            data.inlined().get(index - data.files().size()).name(),
            connection.query(positions, row -> row.getLong(1)));
      }
    }
  }

  /** A new delete file repeats the positions of the one that it replaces, but no inlined ones. */
  private void delete(
      TableFiles.FileEntry file, String positions, LakeTableChange change, LakeFileWriter writer) {
    TableFiles.DeleteFile old = file.deletes();
    String all =
        "SELECT DISTINCT pos FROM (%s)"
            .formatted(
                old == null
                    ? positions
                    : positions
                        + " UNION ALL "
                        + DeletedLakeRows.positions(
                            old.path(), data.snapshot(), store, connection));
    long deleted =
        connection.queryLong(
            "SELECT count(*) FROM (%s UNION SELECT unnest(CAST(%s AS BIGINT[])))"
                .formatted(all, file.deletedInline()));
    if (deleted == file.rows()) {
      change.ended.add(file.id());
    } else {
      change.deletes.put(file.id(), writer.writeDeletes(file, all));
    }
  }
}
