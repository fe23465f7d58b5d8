package dev.waybill.api.retry;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.net.WaitNotice;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One thread's attempts at one thing, under a {@link RetryPolicy}. */
public final class Attempts {
  private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private final RetryPolicy policy;
  private final @Nullable Cancellation cancellation;
  private final long start = System.nanoTime();
  private int count = 1;

  Attempts(RetryPolicy policy, @Nullable Cancellation cancellation) {
    this.policy = policy;
    this.cancellation = cancellation;
  }

  /** How many attempts have begun. */
  public int count() {
    return count;
  }

  /** Pauses before the next attempt. Returns false, at once, if the policy allows no more. */
  public boolean again() {
    return again(Duration.ZERO, () -> true);
  }

  /** The same, telling the user the reason once the wait has become long. */
  public boolean again(WaitNotice notice, String reason) {
    return again(
        Duration.ZERO,
        () -> {
          notice.stillWaiting(reason);
          return true;
        });
  }

  /**
   * The same, after a request.
   *
   * @param leastPause what the server has asked for, as with {@code Retry-After}
   * @param worthwhile asked many times a second during the pause; false ends the attempts
   */
  public boolean again(Duration leastPause, BooleanSupplier worthwhile) {
    throwIfCancelled();
    long now = System.nanoTime();
    if (count >= policy.mostAttempts() || now - start > policy.longestWait().toNanos()) {
      return false;
    }
    long end = now + Math.max(leastPause.toNanos(), policy.pauseAfter(count).toNanos());
    do {
      if (!worthwhile.getAsBoolean() || !sleep(Math.min(TICK_NANOS, end - now))) {
        return false;
      }
      throwIfCancelled();
      now = System.nanoTime();
    } while (end - now > 0);
    count++;
    return true;
  }

  private void throwIfCancelled() {
    if (cancellation != null) {
      cancellation.throwIfCancelled();
    }
  }

  private boolean sleep(long nanos) {
    try {
      TimeUnit.NANOSECONDS.sleep(nanos);
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      if (cancellation != null) {
        throw new LoadException(ErrorCode.CANCELLED, "interrupted; nothing was loaded");
      }
      return false;
    }
  }
}
