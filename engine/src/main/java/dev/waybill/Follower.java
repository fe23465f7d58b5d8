package dev.waybill;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Waybill;
import java.time.Duration;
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

  void repeat(Supplier<Waybill> load, Consumer<Waybill> onRun, Consumer<LoadException> onFailure) {
    CountDownLatch stopped = new CountDownLatch(1);
    try (Cancellation.Registration watch = cancellation.onCancel(stopped::countDown)) {
      long started = System.nanoTime();
      onRun.accept(load.get());
      while (!stopped.await(
          interval.toNanos() - (System.nanoTime() - started), TimeUnit.NANOSECONDS)) {
        started = System.nanoTime();
        try {
          onRun.accept(load.get());
        } catch (LoadException e) {
          if (!PASSING.contains(e.code())) {
            throw e;
          }
          onFailure.accept(e);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
