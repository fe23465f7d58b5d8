package dev.waybill.kit.file.upkeep;

import dev.waybill.api.LoadContext;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * Which files are worth writing anew, in any table format.
 *
 * @param fileSize the bytes that a table's files should have
 * @param deletedShare from which a file is rewritten for its deleted rows alone
 */
public record CompactionRules(long fileSize, double deletedShare) {
  public static final double USUAL_DELETED_SHARE = 0.3;

  /** Bounds the scratch space that one commit takes, and the work that a conflict wastes. */
  private static final long BYTES_IN_A_COMMIT = 2L << 30;

  /** How many bytes of files one commit may read. Downloads and new files wait side by side. */
  public static long bytesInACommit(LoadContext context) {
    return Math.min(BYTES_IN_A_COMMIT, context.budget().limit() / 4);
  }

  public boolean isSmall(long bytes) {
    return bytes < fileSize / 4 * 3;
  }

  public boolean hasManyDeletes(long rows, long deleted) {
    return deleted > 0 && deleted >= rows * deletedShare;
  }

  /** Divides files, in their order, into runs that each fit in one file. */
  public <T> List<List<T>> pack(List<T> files, ToLongFunction<T> bytes) {
    List<List<T>> runs = new ArrayList<>();
    for (int next = 0; next < files.size(); next += runs.get(runs.size() - 1).size()) {
      runs.add(within(fileSize, files.subList(next, files.size()), bytes));
    }
    return runs;
  }

  /** As many of the first items as fit in a size, and one at least. */
  public static <T> List<T> within(long size, List<T> items, ToLongFunction<T> bytes) {
    int count = 0;
    for (long sum = 0; count < items.size(); count++) {
      sum += bytes.applyAsLong(items.get(count));
      if (sum > size && count > 0) {
        break;
      }
    }
    return items.subList(0, count);
  }
}
