package dev.waybill.api.legacy;

import java.util.List;

/**
 * The kept parts of a table, ready for the commit. {@link #seal} gets no receipts, and counts the
 * stored rows. After the checks the engine calls {@link #merge}, for a merge into an existing
 * table, or else {@link #deliver}. The commit that publishes the rows also drops what was kept;
 * without a commit, all of it stays.
 */
public interface KeptStage extends ReadableStage, MergingStage {
  /**
   * Makes the rows the new table, or puts them into the existing one, for the commit to publish.
   *
   * @return the rows that the table took, which its triggers may make fewer than were sealed
   */
  long deliver();

  /** What the waybill should say of the delivery or the merge. */
  default List<String> notices() {
    return List.of();
  }
}
