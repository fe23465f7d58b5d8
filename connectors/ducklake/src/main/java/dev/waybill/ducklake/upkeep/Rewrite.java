package dev.waybill.ducklake.upkeep;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.waybill.api.concurrent.Closer;
import dev.waybill.ducklake.commit.LakeTableChange;
import dev.waybill.ducklake.commit.PendingFiles;
import dev.waybill.ducklake.commit.RowDeleter;
import dev.waybill.ducklake.layout.LakeLayout;
import dev.waybill.ducklake.metadata.FileEntry;
import dev.waybill.ducklake.metadata.LakeFileNames;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.OpenLake;
import dev.waybill.ducklake.metadata.TableManifest;
import dev.waybill.ducklake.read.TableListing;
import dev.waybill.kit.file.stage.WriterThreads;
import dev.waybill.kit.file.table.StagedFile;
import dev.waybill.sql.DuckDb;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes the live rows of some files anew, with their ids, in the table's present partitioning.
 * Earlier snapshots keep the old files.
 */
record Rewrite(TableManifest rows, LakeLayout layout) implements CompactionTask {
  /** A file of up to this part of the target size is rewritten for a single deleted row. */
  private static final int TINY = 16;

  /**
   * The files that have many deletes, cannot be merged for their few, or lie in the wrong place.
   */
  static List<FileEntry> choose(TableFiles files) {
    Map<List<Object>, Long> small =
        files.live().stream()
            .filter(file -> files.rules.isSmall(file.bytes()))
            .collect(groupingBy(files::partitionKey, counting()));
    return files.live().stream()
        .filter(
            file ->
                files.rules.hasManyDeletes(file.rows(), file.deletedRows())
                    || (file.hasDeletes()
                        && isTiny(file, files)
                        && small.getOrDefault(files.partitionKey(file), 0L) > 1)
                    || isMisplaced(file, files))
        .toList();
  }

  static boolean isTiny(FileEntry file, TableFiles files) {
    return file.bytes() < files.rules.fileSize() / TINY;
  }

  private static boolean isMisplaced(FileEntry file, TableFiles files) {
    LakeTable table = files.table;
    List<@Nullable String> partition = files.partitionOf(file);
    boolean small = files.rules.isSmall(file.bytes());
    if (!table.isPartitioned()) {
      return small && !partition.isEmpty();
    }
    if (!Objects.equals(file.partitioning(), table.partitioning().id())
        || partition.size() != table.partitioning().keys().size()) {
      return small || table.partitioning().hasBuckets();
    }
    // The first release named some folders otherwise than the extension, whose merge then fails.
    return small
        && LakeFileNames.isOfALake(file.path())
        && file.begin() >= files.versionAt(files.all.snapshot())
        && !file.folder().equals(table.folder() + files.layout.folders(partition));
  }

  @Override
  public Map<String, Long> replaced() {
    return CompactionTask.sizes(rows.files());
  }

  @Override
  public LakeTableChange write(OpenLake lake, PendingFiles pending) {
    LakeTableChange change =
        new LakeTableChange(layout.table(), rows.table(), LakeTableChange.Kind.REWRITE);
    change.listedAt(rows.snapshot());
    change.dependOnlyOn(rows.files());
    writeInto(change, lake, pending);
    return change;
  }

  void writeInto(LakeTableChange change, OpenLake lake, PendingFiles pending) {
    LakeTable table = layout.table();
    WriterThreads.fit(table.isPartitioned(), lake.context());
    try (Closer closer = new Closer()) {
      DuckDb duckDb = closer.add(DuckDb.of(lake.context()).duplicate());
      RowDeleter deleter = new RowDeleter(change, layout, pending, lake);
      rows.files().forEach(file -> deleter.endFile(file, duckDb));
      String query = TableListing.withRowIds(rows).query(lake.store(), duckDb, closer);
      List<StagedFile> written = layout.writeWithRowIds(query, pending.newPath(), duckDb);
      CompactionTask.requireCount(
          TableListing.countLatest(rows, lake.store(), duckDb), written, table);
      written.forEach(file -> change.addFile(pending.addDataFile(file, table.folder(), layout)));
    }
  }
}
