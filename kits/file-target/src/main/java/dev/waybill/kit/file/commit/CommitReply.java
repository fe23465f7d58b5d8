package dev.waybill.kit.file.commit;

import dev.waybill.api.LoadException;

/** The answer to one attempt at a commit. */
public sealed interface CommitReply {
  /** Readers now see the changes. */
  record Committed() implements CommitReply {}

  /** Another writer was faster. Nothing has changed, and a further attempt may succeed. */
  record RaceLost() implements CommitReply {}

  /**
   * Other writers have changed the files that a write was planned on. It may be planned again.
   *
   * @param refusal for when it is not
   */
  record Overtaken(LoadException refusal) implements CommitReply {}

  /**
   * The request may have arrived, but no answer did.
   *
   * @param reason what went wrong, without secrets
   * @param howToCheck for the user, as in "see whether table t has the snapshot 7"
   */
  record NoAnswer(String reason, String howToCheck) implements CommitReply {}
}
