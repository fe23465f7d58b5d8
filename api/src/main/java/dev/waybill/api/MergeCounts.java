package dev.waybill.api;

/** What a merge did with the rows that it loaded. */
public record MergeCounts(long inserted, long updated, long unchanged) {
  public long total() {
    return inserted + updated + unchanged;
  }
}
