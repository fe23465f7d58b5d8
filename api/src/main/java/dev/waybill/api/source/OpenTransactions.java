package dev.waybill.api.source;

import java.util.Set;

/**
 * The transactions that were open when a source's view was taken. Their rows may yet appear below a
 * cursor.
 *
 * @param mark by which {@link SourceTable#withLateRows} knows the rows that the view lacked
 * @param ids each stays the same while its transaction lasts
 */
public record OpenTransactions(String mark, Set<String> ids, Reach reach) {
  /** How far below the cursor their rows may lie. */
  public enum Reach {
    /** None was open. */
    NONE,
    /** No further than the cursor stood before they began. */
    RECENT,
    /** Anywhere: one has been writing to the table for a while, as a backfill does. */
    ANY,
    /** The source cannot see who is writing, as a standby cannot. */
    UNKNOWN
  }
}
