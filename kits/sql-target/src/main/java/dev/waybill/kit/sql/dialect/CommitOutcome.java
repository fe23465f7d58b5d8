package dev.waybill.kit.sql.dialect;

/** What became of a load's transaction. */
public enum CommitOutcome {
  COMMITTED,
  ROLLED_BACK,
  /** It may have been committed, or may still be, so nothing that it needs is dropped. */
  UNKNOWN
}
