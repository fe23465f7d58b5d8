package dev.waybill.api.source;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A scan as splits for the tasks of a cluster. Each row is in exactly one, and all are of the view
 * that the source holds, for as long as it stays open.
 *
 * @param obstacle why there are none, so that the source's own process has to read the rows
 * @param decisions what takes the place of the scan's; null if those hold
 */
public record TaskSplits(
    List<TaskSplit> splits, @Nullable String obstacle, @Nullable List<String> decisions) {
  private static final long SMALLEST_SPLIT = 4 << 20;
  private static final long LARGEST_SPLIT = 512 << 20;
  private static final int SPLITS_PER_READER = 2;

  public static TaskSplits into(List<? extends TaskSplit> splits) {
    return new TaskSplits(List.copyOf(splits), null, null);
  }

  /** No splits, for a reason that can follow the word "since". */
  public static TaskSplits impossible(String obstacle) {
    return new TaskSplits(List.of(), obstacle, null);
  }

  /** The bytes to aim for in a split: enough to keep all readers busy, and cheap to repeat. */
  public static long splitBytes(long total, int readers) {
    return Math.max(1, Math.min(LARGEST_SPLIT, total / SPLITS_PER_READER / readers));
  }

  /** Into how many ranges to cut one table or file, where splits have this size. */
  public static int ranges(long total, long splitBytes) {
    return (int) Math.max(1, total / Math.max(SMALLEST_SPLIT, splitBytes));
  }
}
