package dev.waybill.kit.file.commit;

/** What is known of a commit. */
public enum CommitStatus {
  COMMITTED,
  /** It has not happened, and never will. */
  NOT_COMMITTED,
  /** It may have happened, or may yet. Its files must stay. */
  UNKNOWN
}
