package dev.waybill.api.retry;

import dev.waybill.api.Cancellation;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Bounded exponential backoff with jitter. Each pause is up to twice as long as the one before, and
 * varies, so that loads that have clashed do not clash again.
 *
 * <pre>{@code
 * Attempts attempts = RetryPolicy.CONFLICT.begin(cancellation);
 * do {
 *   if (tryToCommit()) {
 *     return;
 *   }
 * } while (attempts.again());
 * throw conflict(attempts.count());
 * }</pre>
 *
 * @param mostAttempts the first one included
 * @param longestWait after which no attempt begins
 */
public record RetryPolicy(
    Duration firstPause, Duration longestPause, int mostAttempts, Duration longestWait) {
  private static final Duration NO_LIMIT = Duration.ofNanos(Long.MAX_VALUE);

  /** For a commit that another writer has overtaken. */
  public static final RetryPolicy CONFLICT =
      new RetryPolicy(Duration.ofMillis(75), Duration.ofSeconds(1), 12, NO_LIMIT);

  /** For asking whether a commit took effect, after its reply was lost. */
  public static final RetryPolicy LOST_REPLY =
      new RetryPolicy(Duration.ofMillis(100), Duration.ofSeconds(4), 7, NO_LIMIT);

  /** For a request that failed for a reason that may pass. */
  public static RetryPolicy request(int retries) {
    return new RetryPolicy(Duration.ofMillis(100), Duration.ofSeconds(10), retries + 1, NO_LIMIT);
  }

  /** For a lock that is cheap to ask for, such as a file's. */
  public static RetryPolicy lock(Duration longestWait) {
    return new RetryPolicy(
        Duration.ofMillis(5), Duration.ofMillis(50), Integer.MAX_VALUE, longestWait);
  }

  /** For a lock that takes requests to a server to ask for. */
  public static RetryPolicy remoteLock(Duration longestWait) {
    return new RetryPolicy(
        Duration.ofMillis(100), Duration.ofSeconds(1), Integer.MAX_VALUE, longestWait);
  }

  /** Begins the first attempt. A cancellation, or an interrupt, ends a pause and the load. */
  public Attempts begin(Cancellation cancellation) {
    return new Attempts(this, cancellation);
  }

  /** The same for what must go on after a cancellation. An interrupt only ends the attempts. */
  public Attempts beginUncancellable() {
    return new Attempts(this, null);
  }

  /** Between half and all of the pause that is due after this many attempts. */
  Duration pauseAfter(int attempts) {
    long due =
        Math.min(longestPause.toMillis(), firstPause.toMillis() << Math.min(attempts - 1, 30));
    return Duration.ofMillis(ThreadLocalRandom.current().nextLong(due / 2, due + 1));
  }
}
