package dev.waybill.ducklake.commit;

import dev.waybill.ducklake.layout.LakeLayout;
import dev.waybill.ducklake.metadata.DeletedLakeRows;
import dev.waybill.ducklake.metadata.FileEntry;
import dev.waybill.ducklake.metadata.OpenLake;
import dev.waybill.ducklake.metadata.TableManifest;
import dev.waybill.kit.file.table.StagedFile;
import dev.waybill.sql.DuckDb;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Deletes rows of a table's data files as the extension does. A data file has one delete file in
 * all snapshots, which says when each row went: with a second, the extension's next flush would
 * leave two that overlap, and read each row twice.
 */
public record RowDeleter(
    LakeTableChange change, LakeLayout layout, PendingFiles pending, OpenLake lake) {

  /**
   * Deletes some rows of a file.
   *
   * @param positions selects as {@code pos} rows that are not deleted yet
   */
  public void delete(FileEntry file, String positions, long count, DuckDb connection) {
    if (count == liveRows(file, connection)) {
      endFile(file, connection);
    } else if (file.deleteFiles().size() <= 1
        && count <= InlinedInsert.limit(change.table(), lake.metadata())
        && pending.catalogTakesNewTables()) {
      change.inlinedDeletes.put(file.id(), connection.query(positions, row -> row.getLong(1)));
    } else if (file.hasDeletes() || file.lastSnapshot() != null) {
      // Without a snapshot for a position, the extension's change feed takes that of the row.
      long next = change.filesAsOf + 1;
      String all =
          "%s UNION ALL SELECT pos, %s FROM (%s)"
              .formatted(deleted(file, connection), next, positions);
      write(file, all, true, next, connection);
    } else {
      write(file, positions, false, null, connection);
    }
  }

  private long liveRows(FileEntry file, DuckDb connection) {
    return file.rows()
        - (file.deleteFiles().size() + Math.min(1, file.deletedInline().size()) <= 1
            ? file.deletedRows()
            : connection.queryLong(
                "SELECT count(*) FROM (%s)".formatted(deleted(file, connection))));
  }

  /** Deletes all that is left of a file. */
  public void endFile(FileEntry file, DuckDb connection) {
    change.endedFiles.add(file.id());
    if (!file.deletedInline().isEmpty()) {
      fold(file, connection);
    }
  }

  /** Deletes every stored row, but for those of the data files with these ids. */
  public void endAllBut(Set<Long> keptFiles, TableManifest stored, DuckDb connection) {
    change.listedAt(stored.snapshot());
    change.removeAllInlinedRows();
    stored.files().stream()
        .filter(file -> !keptFiles.contains(file.id()))
        .forEach(file -> endFile(file, connection));
  }

  /** Gathers in one file what a data file's delete files and the catalog say. */
  public void fold(FileEntry file, DuckDb connection) {
    write(file, deleted(file, connection), true, null, connection);
  }

  private String deleted(FileEntry file, DuckDb connection) {
    return DeletedLakeRows.upTo(change.filesAsOf, file, change.table())
        .query(lake.store(), connection);
  }

  private void write(
      FileEntry file,
      String positions,
      boolean spansSnapshots,
      @Nullable Long assumed,
      DuckDb connection) {
    StagedFile staged =
        layout.writeDeletes(file.path(), positions, spansSnapshots, pending.newPath(), connection);
    NewFile deletes = pending.addDeleteFile(staged, change.table().folder());
    change.deleteFiles.put(
        file.id(), new LakeTableChange.NewDeletes(file, deletes, layout, assumed));
  }

  /** Writes a change's delete files again if they name another snapshot than it turns out to be. */
  static void renumber(
      LakeTableChange change,
      long snapshot,
      PendingFiles pending,
      OpenLake lake,
      DuckDb connection) {
    for (LakeTableChange.NewDeletes old : List.copyOf(change.deleteFiles.values())) {
      Long assumed = old.assumedSnapshot();
      if (assumed != null && assumed != snapshot) {
        String positions =
            "SELECT pos, CASE snapshot WHEN %s THEN %s ELSE snapshot END AS snapshot FROM (%s)"
                .formatted(
                    assumed,
                    snapshot,
                    new DeletedLakeRows(Map.of(old.file().path(), assumed), Map.of(), assumed)
                        .query(lake.store(), connection));
        new RowDeleter(change, old.layout(), pending, lake)
            .write(old.of(), positions, true, snapshot, connection);
      }
    }
  }
}
