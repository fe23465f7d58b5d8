package dev.waybill.ducklake.upkeep;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.concurrent.Closer;
import dev.waybill.ducklake.commit.LakeTableChange;
import dev.waybill.ducklake.commit.NewFile;
import dev.waybill.ducklake.commit.PendingFiles;
import dev.waybill.ducklake.commit.RowDeleter;
import dev.waybill.ducklake.layout.LakeLayout;
import dev.waybill.ducklake.metadata.InlinedTables;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.LakeTypes;
import dev.waybill.ducklake.metadata.OpenLake;
import dev.waybill.ducklake.metadata.Partitioning;
import dev.waybill.ducklake.metadata.SystemFields;
import dev.waybill.ducklake.metadata.TableManifest;
import dev.waybill.ducklake.read.TableListing;
import dev.waybill.files.table.FileSql;
import dev.waybill.files.table.InlinedRows;
import dev.waybill.files.table.StoredField;
import dev.waybill.files.table.TableField;
import dev.waybill.kit.file.table.StagedFile;
import dev.waybill.sql.DuckDb;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Moves a table's inlined rows and deletes to files, and leaves each data file with one delete file
 * at most. Every snapshot reads as before.
 */
final class Flush implements CompactionTask {
  /** The rows of one of the catalog's tables, and the definition that they were stored under. */
  private record Inlined(InlinedRows rows, LakeLayout layout) {}

  private final TableManifest unfolded;
  private final LakeLayout layout;
  private final List<Inlined> inlined = new ArrayList<>();

  /**
   * @param moreThan it leaves so many inlined rows and deletes alone
   */
  static @Nullable Flush plan(TableFiles files, long moreThan) {
    InlinedTables tables = new InlinedTables(files.catalog, files.metadata, files.table.id());
    long rows = tables.names().stream().mapToLong(name -> tables.count(name, "1 = 1")).sum();
    long deletes = files.all.files().stream().mapToLong(file -> file.deletedInline().size()).sum();
    if (rows + deletes <= moreThan
        && files.all.files().stream().allMatch(file -> file.deleteFiles().size() <= 1)) {
      return null;
    }
    Flush flush = new Flush(files, tables);
    return flush.inlined.isEmpty() && flush.unfolded.files().isEmpty() ? null : flush;
  }

  private Flush(TableFiles files, InlinedTables tables) {
    unfolded = files.all.only(file -> !file.isFolded());
    layout = files.layout;
    for (InlinedRows rows : tables.rows("begin_snapshot <= " + unfolded.snapshot())) {
      long since = tables.since(rows.name());
      LakeTable then =
          files
              .withColumnsAt(since)
              .withPartitioning(
                  Partitioning.read(files.catalog, since)
                      .getOrDefault(files.table.id(), Partitioning.NONE));
      if (then.partitioning().isComputable(then.fields()) && fitsInParquet(then)) {
        inlined.add(new Inlined(rows, files.layoutOf(then)));
      }
    }
  }

  /** The catalog is the only place that holds some values of another writer's table exactly. */
  private static boolean fitsInParquet(LakeTable table) {
    return table.fields().stream()
        .allMatch(field -> LakeTypes.heldByParquet("value", field.type()) == null);
  }

  @Override
  public Map<String, Long> replaced() {
    Map<String, Long> sizes = CompactionTask.sizes(unfolded.files());
    unfolded.files().forEach(file -> sizes.remove(file.path()));
    return sizes;
  }

  @Override
  public long flushedRows() {
    return inlined.stream().mapToLong(each -> each.rows().rows()).sum()
        + unfolded.files().stream().mapToLong(file -> file.deletedInline().size()).sum();
  }

  @Override
  public LakeTableChange write(OpenLake lake, PendingFiles pending) {
    LakeTable table = unfolded.table();
    LakeTableChange change = new LakeTableChange(table, table, LakeTableChange.Kind.FLUSH);
    change.listedAt(unfolded.snapshot());
    if (inlined.isEmpty()) {
      change.dependOnlyOn(unfolded.files());
    }
    try (Closer closer = new Closer()) {
      DuckDb duckDb = closer.add(DuckDb.of(lake.context()).duplicate());
      RowDeleter deleter = new RowDeleter(change, layout, pending, lake);
      unfolded.files().forEach(file -> deleter.fold(file, duckDb));
      for (Inlined each : inlined) {
        LakeTable then = each.layout().table();
        String versions =
            TableListing.versions(unfolded.as(then).withFiles(List.of()).with(List.of(each.rows())))
                .query(lake.store(), duckDb, closer);
        List<StagedFile> written = each.layout().writeVersions(versions, pending.newPath(), duckDb);
        CompactionTask.requireCount(each.rows().rows(), written, table);
        for (StagedFile staged : written) {
          NewFile file = pending.addDataFile(staged, table.folder(), each.layout());
          change.addFile(
              new LakeTableChange.Backdated(
                  file,
                  requireNonNull(file.firstSnapshot()),
                  then.partitioning().id(),
                  deletes(staged, file, versions, pending, duckDb)));
        }
        change.flush(each.rows().name());
      }
    }
    return change;
  }

  /** The delete file for those rows of a new file that have ended, if any have. */
  private @Nullable NewFile deletes(
      StagedFile staged, NewFile file, String versions, PendingFiles pending, DuckDb duckDb) {
    List<StoredField> stored = StoredField.read(staged.localPath(), file.path(), duckDb);
    String positions =
        "SELECT stored.file_row_number AS pos, ended.%1$s AS snapshot FROM %2$s JOIN (%3$s) AS ended ON %4$s = ended.%5$s AND %6$s = ended.%7$s WHERE ended.%1$s IS NOT NULL"
            .formatted(
                SystemFields.REMOVED.name(),
                FileSql.parquet(List.of(staged.localPath()), stored),
                versions,
                FileSql.column(stored.size() - 2),
                TableField.ROW_ID.name(),
                FileSql.column(stored.size() - 1),
                SystemFields.ADDED.name());
    StagedFile deletes =
        layout.writeDeletes(file.path(), positions, true, pending.newPath(), duckDb);
    return deletes.rows() == 0 ? null : pending.addDeleteFile(deletes, unfolded.table().folder());
  }
}
