package dev.waybill.kit.file.upkeep;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What upkeep did, or in a dry run would do.
 *
 * @param replaced the data and delete files whose content compaction wrote anew
 * @param written the files that took their place; none in a dry run
 * @param flushedRows the rows and deletes that compaction moved from the catalog to files
 * @param released the files that only the expired snapshots had
 * @param deleted the size of each file that cleanup deleted, by its path
 */
public record UpkeepReport(
    FileCount replaced,
    FileCount written,
    long flushedRows,
    long expiredSnapshots,
    FileCount released,
    Map<String, Long> deleted,
    List<String> notices) {
  public static final UpkeepReport NOTHING = compacted(FileCount.NONE, FileCount.NONE, 0);

  public static UpkeepReport compacted(FileCount replaced, FileCount written, long flushedRows) {
    return new UpkeepReport(replaced, written, flushedRows, 0, FileCount.NONE, Map.of(), List.of());
  }

  public static UpkeepReport expired(long snapshots, FileCount released) {
    return new UpkeepReport(
        FileCount.NONE, FileCount.NONE, 0, snapshots, released, Map.of(), List.of());
  }

  public static UpkeepReport cleaned(Map<String, Long> deleted, List<String> notices) {
    return new UpkeepReport(FileCount.NONE, FileCount.NONE, 0, 0, FileCount.NONE, deleted, notices);
  }

  public static UpkeepReport notice(String notice) {
    return cleaned(Map.of(), List.of(notice));
  }

  public FileCount deletedCount() {
    return FileCount.of(deleted.values(), Long::longValue);
  }

  public UpkeepReport plus(UpkeepReport other) {
    Map<String, Long> all = new TreeMap<>(deleted);
    all.putAll(other.deleted);
    return new UpkeepReport(
        replaced.plus(other.replaced),
        written.plus(other.written),
        flushedRows + other.flushedRows,
        expiredSnapshots + other.expiredSnapshots,
        released.plus(other.released),
        all,
        Stream.concat(notices.stream(), other.notices.stream()).distinct().toList());
  }
}
