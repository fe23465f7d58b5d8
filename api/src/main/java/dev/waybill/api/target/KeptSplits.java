package dev.waybill.api.target;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The finished splits of one table's load, which outlast the process that wrote them. The heading
 * and the notes are the engine's texts, and carry the version of their format.
 */
public interface KeptSplits {
  /** What {@link #start} stored; null if nothing is kept. */
  @Nullable String heading();

  /** The numbers of the splits that are kept now. */
  Set<Integer> finished();

  /** What was kept with a finished split. */
  String note(int split);

  /**
   * Drops what is kept, and makes room for the splits of this plan. It comes before {@link
   * Target#begin}, and not at all if the table's plan has the columns of the one that started the
   * kept splits, perhaps in another process.
   */
  void start(TablePlan plan, String heading);
}
