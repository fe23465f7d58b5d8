package dev.waybill.api.target;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;

/** What is known of a commit. */
public enum CommitOutcome {
  COMMITTED,
  /** It has not happened, and never will. */
  NOT_COMMITTED,
  /** It may have happened, or may yet. Its stages and files must stay. */
  UNKNOWN;

  /** The outcome of a commit that has thrown this. */
  public static CommitOutcome after(LoadException failure) {
    return failure.code() == ErrorCode.COMMIT_UNKNOWN ? UNKNOWN : NOT_COMMITTED;
  }
}
