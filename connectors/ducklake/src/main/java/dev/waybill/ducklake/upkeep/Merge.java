package dev.waybill.ducklake.upkeep;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.ducklake.commit.LakeTableChange;
import dev.waybill.ducklake.commit.PendingFiles;
import dev.waybill.ducklake.layout.LakeLayout;
import dev.waybill.ducklake.metadata.FileEntry;
import dev.waybill.ducklake.metadata.LakeFileNames;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.OpenLake;
import dev.waybill.ducklake.metadata.TableManifest;
import dev.waybill.ducklake.read.TableListing;
import dev.waybill.kit.file.table.StagedFile;
import dev.waybill.sql.DuckDb;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Joins small files that have no deletes. The new file says which snapshot added each row, and
 * takes their place in all snapshots.
 */
record Merge(TableManifest table, List<Merge.Run> runs) implements CompactionTask {
  /**
   * The files that become one.
   *
   * @param layout with the columns that their snapshots have
   */
  record Run(
      List<FileEntry> files,
      long begin,
      LakeLayout layout,
      List<@Nullable String> partition,
      String folder) {
    long bytes() {
      return files.stream().mapToLong(FileEntry::bytes).sum();
    }
  }

  static List<Run> choose(TableFiles files, List<FileEntry> candidates) {
    // No reader sees the columns of a time whose snapshots have all expired.
    long expired = files.catalog.number("SELECT min(snapshot_id) - 1 FROM ducklake_snapshot");
    Function<FileEntry, Long> version = file -> files.versionAt(Math.max(file.begin(), expired));
    Map<Long, LakeLayout> layouts = new HashMap<>();
    List<Run> runs = new ArrayList<>();
    Map<List<Object>, List<FileEntry>> groups =
        candidates.stream()
            .filter(file -> !file.hasDeletes() && files.rules.isSmall(file.bytes()))
            .collect(
                groupingBy(
                    file -> List.of(version.apply(file), files.partitionKey(file)),
                    LinkedHashMap::new,
                    toList()));
    for (List<FileEntry> group : groups.values()) {
      for (List<FileEntry> run : files.rules.pack(group, FileEntry::bytes)) {
        FileEntry first = run.get(0);
        long since = version.apply(first);
        if (run.size() > 1) {
          runs.add(
              new Run(
                  run,
                  Math.max(first.begin(), since),
                  layouts.computeIfAbsent(since, key -> files.layoutOf(files.withColumnsAt(since))),
                  files.partitionOf(first),
                  folderOf(run.get(run.size() - 1), files)));
        }
      }
    }
    return runs;
  }

  /** Beside the partition's other files, but never among a user's. */
  private static String folderOf(FileEntry file, TableFiles files) {
    String table = files.table.folder();
    return LakeFileNames.isOfALake(file.path()) && file.path().startsWith(table)
        ? file.folder()
        : table;
  }

  private List<FileEntry> files() {
    return runs.stream().flatMap(run -> run.files().stream()).toList();
  }

  @Override
  public Map<String, Long> replaced() {
    return CompactionTask.sizes(files());
  }

  @Override
  public LakeTableChange write(OpenLake lake, PendingFiles pending) {
    LakeTableChange change =
        new LakeTableChange(table.table(), table.table(), LakeTableChange.Kind.MERGE);
    change.listedAt(table.snapshot());
    change.dependOnlyOn(files());
    files().forEach(change::replaceFile);
    Threads.map("merge", runs, lake.context().jobs(), run -> write(run, lake, pending))
        .forEach(change::addFile);
    return change;
  }

  private LakeTableChange.Backdated write(Run run, OpenLake lake, PendingFiles pending) {
    try (Closer closer = new Closer()) {
      DuckDb duckDb = closer.add(DuckDb.of(lake.context()).duplicate());
      // The rows have their ids with them. To keep their order, DuckDB would hold most in memory.
      closer.add(duckDb.inAnyOrder());
      TableManifest rows = table.withFiles(run.files()).as(run.layout().table());
      String query = TableListing.versions(rows).query(lake.store(), duckDb, closer);
      StagedFile file =
          run.layout().writeVersions(query, run.partition(), pending.newPath(), duckDb);
      CompactionTask.requireCount(
          run.files().stream().mapToLong(FileEntry::rows).sum(), List.of(file), table.table());
      return new LakeTableChange.Backdated(
          pending.addDataFile(file, run.folder()),
          run.begin(),
          requireNonNullElse(run.files().get(0).partitioning(), LakeTable.NEW),
          null);
    }
  }
}
