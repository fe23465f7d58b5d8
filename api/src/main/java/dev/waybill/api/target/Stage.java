package dev.waybill.api.target;

import dev.waybill.api.Ability;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * Where one table's rows wait, out of readers' sight. They come in splits, and each split that is
 * finished has a {@link Receipt}. Threads, {@code --resume} and a cluster are three ways to collect
 * them.
 */
public interface Stage {
  /**
   * What {@link WriteResult#removed} is for old rows that cannot be read, or only at great cost.
   */
  long UNKNOWN = -1;

  /** How many writers may be open at once. For claimed tables, that is of all of them together. */
  default int maxWriters() {
    return 1;
  }

  /**
   * Starts to write a split. The writer of a split that gets no rows should cost next to nothing.
   *
   * @param split from 0, in the order of the rows. No number is finished twice
   */
  SplitWriter open(int split);

  /** For a stage of {@link Transaction#stageForTasks}: where and how tasks write. */
  default SplitWriter.Opener opener() {
    throw Ability.CLUSTER_WRITE.notDeclared();
  }

  /**
   * Ends the writing. Only the listed splits count: what other attempts have written is removed.
   *
   * @param receipts in the order of their splits. That of a split which an earlier process kept
   *     lists no files, as the stage knows them by its number
   */
  StagedTable seal(List<Receipt> receipts);

  /** Counts old rows, or gives {@link #UNKNOWN} if they cannot be read. */
  static long countOrUnknown(LongSupplier count) {
    try {
      return count.getAsLong();
    } catch (LoadException e) {
      if (e.code() == ErrorCode.CANCELLED) {
        throw e;
      }
      return UNKNOWN;
    }
  }
}
