package dev.waybill.kit.file.commit;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.retry.Attempts;
import dev.waybill.api.retry.RetryPolicy;
import dev.waybill.api.target.CommitOutcome;
import java.util.function.BooleanSupplier;

/** Brings a commit to one of three outcomes: committed, not committed, or unknown. */
public final class Commits {

  private Commits() {}

  /**
   * Returns once the commit has happened. A lost race is tried again, and a lost answer is settled
   * by looking at the target.
   *
   * @throws LoadException with {@link ErrorCode#COMMIT_UNKNOWN} if the outcome cannot be found out.
   *     With any other code, nothing was published
   */
  public static void run(AtomicCommit commit, Cancellation cancellation) {
    run(commit, cancellation, () -> false);
  }

  /**
   * The same for a commit that can follow the writers who overtake it.
   *
   * @param planAgain says whether it has mended the commit
   */
  public static void run(
      AtomicCommit commit, Cancellation cancellation, BooleanSupplier planAgain) {
    Attempts attempts = RetryPolicy.CONFLICT.begin(cancellation);
    CommitReply reply = new CommitReply.RaceLost();
    do {
      cancellation.throwIfCancelled();
      // After the pause, so that the new plan is fresh when it is sent.
      if (reply instanceof CommitReply.Overtaken overtaken && !planAgain.getAsBoolean()) {
        throw overtaken.refusal();
      }
      reply = commit.send();
      if (reply instanceof CommitReply.Committed) {
        return;
      }
      if (reply instanceof CommitReply.NoAnswer lost) {
        settle(commit, lost);
        return;
      }
    } while (attempts.again());
    throw new LoadException(
        ErrorCode.CONFLICT,
        "%s: other writers were faster %s times in the meantime, so nothing was changed; try again"
            .formatted(commit.targetName(), attempts.count()));
  }

  private static void settle(AtomicCommit commit, CommitReply.NoAnswer lost) {
    String failure =
        "%s failed during the commit (%s)".formatted(commit.targetName(), lost.reason());
    Attempts looks = RetryPolicy.LOST_REPLY.beginUncancellable();
    CommitOutcome outcome;
    do {
      outcome = look(commit);
    } while (outcome == CommitOutcome.UNKNOWN && looks.again());
    if (outcome == CommitOutcome.NOT_COMMITTED) {
      throw new LoadException(
          ErrorCode.TARGET_FAILED, failure + ", and nothing was changed; try again");
    }
    if (outcome == CommitOutcome.UNKNOWN) {
      throw new LoadException(
          ErrorCode.COMMIT_UNKNOWN,
          "%s; %s before trying again".formatted(failure, lost.howToCheck()));
    }
  }

  private static CommitOutcome look(AtomicCommit commit) {
    try {
      return commit.findOutcome();
    } catch (RuntimeException e) {
      // Any other failure would tell the caller that the files may go.
      return CommitOutcome.UNKNOWN;
    }
  }
}
