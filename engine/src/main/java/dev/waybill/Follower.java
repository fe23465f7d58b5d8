package dev.waybill;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Waybill;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** {@code --follow}. */
record Follower(Duration interval, Cancellation cancellation) {
  /** After each of these, the same load may simply run again. */
  private static final Set<ErrorCode> PASSING =
      Set.of(
          ErrorCode.CONNECTION_FAILED,
          ErrorCode.SOURCE_FAILED,
          ErrorCode.SOURCE_NOT_FOUND,
          ErrorCode.TARGET_FAILED,
          ErrorCode.TARGET_LOCKED,
          ErrorCode.CONFLICT,
          ErrorCode.COMMIT_UNKNOWN);

  private static final Duration LONGEST_BACKOFF = Duration.ofMinutes(1);

  void repeat(Supplier<Waybill> load, Consumer<Waybill> onRun, Consumer<LoadException> onFailure) {
    CountDownLatch stopped = new CountDownLatch(1);
    try (Cancellation.Registration watch = cancellation.onCancel(stopped::countDown)) {
      Duration backoff = Duration.ZERO;
      boolean isFirst = true;
      long pause;
      do {
        long started = System.nanoTime();
        try {
          onRun.accept(load.get());
          backoff = Duration.ZERO;
        } catch (LoadException e) {
          if (e.code() == ErrorCode.CANCELLED && cancellation.isCancelled()) {
            return;
          }
          if (isFirst || !PASSING.contains(e.code())) {
            throw e;
          }
          onFailure.accept(e);
          backoff =
              Collections.min(
                  List.of(backoff.isZero() ? interval : backoff.multipliedBy(2), LONGEST_BACKOFF));
        }
        isFirst = false;
        // However long a run takes, others get a turn at the target's file.
        long rest =
            Math.max(interval.toNanos() / 4, interval.toNanos() - (System.nanoTime() - started));
        pause = Math.max(rest, backoff.toNanos());
      } while (!stopped.await(pause, TimeUnit.NANOSECONDS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
