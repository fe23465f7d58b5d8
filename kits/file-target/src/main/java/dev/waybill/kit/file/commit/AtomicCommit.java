package dev.waybill.kit.file.commit;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.target.CommitOutcome;

/** Changes that are published all together or not at all. {@link Commits#run} drives it. */
public interface AtomicCommit {
  /** Names the target in messages, without secrets. */
  String targetName();

  /**
   * Makes one attempt: reads the target's present state, checks the changes against it, and sends
   * them.
   *
   * @throws LoadException for what no further attempt would mend, such as a true conflict. Nothing
   *     was published, unless its code is {@link ErrorCode#COMMIT_UNKNOWN}
   */
  CommitReply send();

  /** After {@link CommitReply.NoAnswer}, looks whether that attempt took effect. May throw. */
  default CommitOutcome findOutcome() {
    return CommitOutcome.UNKNOWN;
  }
}
