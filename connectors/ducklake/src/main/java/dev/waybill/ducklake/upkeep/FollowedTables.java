package dev.waybill.ducklake.upkeep;

import static java.util.stream.Collectors.groupingBy;

import dev.waybill.api.options.OutputOptions;
import dev.waybill.ducklake.metadata.FileEntry;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.OpenLake;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;

/** Keeps the many commits of a sync that follows a log from piling up. */
public final class FollowedTables implements Compaction.Policy {
  private static final int MOST_INLINED_ROWS = 1000;
  private static final int MOST_FILES_IN_A_PARTITION = 32;

  /** A reader or another load may still be at work on a younger snapshot. */
  private static final Duration KEPT = Duration.ofDays(1);

  private final List<Long> ids;

  private FollowedTables(List<Long> ids) {
    this.ids = ids;
  }

  /**
   * Compacts those of some tables that need it, and expires such syncs' snapshots, but no others.
   */
  public static void tidy(OpenLake lake, List<Long> tables, OutputOptions options) {
    new Compaction(new FollowedTables(tables), options).advance(lake);
    Instant limit = Instant.now().minus(KEPT);
    if (!Expiry.run(lake, expiry -> expiry.passingBefore(expiry.currentAt(limit)), false)
        .isEmpty()) {
      Duration asked = LakeUpkeep.age(LakeUpkeep.DELETE_AFTER, lake);
      new Cleanup(lake).deleteScheduled(asked == null ? limit : Instant.now().minus(asked));
    }
  }

  @Override
  public List<LakeTable> tables(LakeMetadata metadata) {
    return metadata.tables().stream().filter(table -> ids.contains(table.id())).toList();
  }

  @Override
  public long inlinedRowsKept() {
    return MOST_INLINED_ROWS;
  }

  @Override
  public boolean isPassing() {
    return true;
  }

  @Override
  public List<FileEntry> toRewrite(TableFiles files) {
    return files.live().stream()
        .filter(file -> Rewrite.isTiny(file, files) && file.mapping() == null)
        .collect(groupingBy(files::partitionKey))
        .values()
        .stream()
        .filter(partition -> partition.size() > MOST_FILES_IN_A_PARTITION)
        .flatMap(partition -> withoutLargest(partition).stream())
        .toList();
  }

  /**
   * A file stays until the smaller ones are as large together, so that a row is rarely written
   * again.
   */
  private static List<FileEntry> withoutLargest(List<FileEntry> files) {
    List<FileEntry> sorted =
        files.stream().sorted(Comparator.comparingLong(FileEntry::bytes)).toList();
    long smaller = sorted.stream().mapToLong(FileEntry::bytes).sum();
    int count = sorted.size();
    while (count > MOST_FILES_IN_A_PARTITION / 2 && 2 * sorted.get(count - 1).bytes() > smaller) {
      smaller -= sorted.get(--count).bytes();
    }
    return sorted.subList(0, count);
  }
}
