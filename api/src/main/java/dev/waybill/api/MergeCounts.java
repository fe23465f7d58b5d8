package dev.waybill.api;

/**
 * What a merge did with the rows that it loaded, and with those that the source no longer has.
 *
 * @param unchanged in a sync, also the rows that it did not need to read
 * @param deleted the stored rows that were deleted, marked as deleted or closed
 */
public record MergeCounts(long inserted, long updated, long unchanged, long deleted) {
  /** Of a merge that deletes nothing. */
  public MergeCounts(long inserted, long updated, long unchanged) {
    this(inserted, updated, unchanged, 0);
  }

  /** The source's rows. */
  public long total() {
    return inserted + updated + unchanged;
  }

  public MergeCounts withDeleted(long rows) {
    return new MergeCounts(inserted, updated, unchanged, rows);
  }
}
