package dev.waybill.api;

/** What a merge does with a stored row whose key the source no longer has. */
public enum Deletes {
  /** Deletes it. With {@link Mode#SCD2}, closes its current version. */
  HARD,
  /** Sets its {@link AddedColumns#DELETED_AT}, which is cleared if the row returns. */
  SOFT,
  /** Leaves it. */
  KEEP
}
