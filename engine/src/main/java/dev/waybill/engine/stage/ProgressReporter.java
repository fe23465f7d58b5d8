package dev.waybill.engine.stage;

import dev.waybill.api.concurrent.Threads;
import dev.waybill.engine.transfer.Transfer;
import java.time.Duration;
import java.util.List;
import java.util.OptionalDouble;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Tells a listener, a few times a second and from its own thread, how far the transfers are. */
final class ProgressReporter implements AutoCloseable {
  private static final long INTERVAL_MILLIS = 200;

  private final CountDownLatch stopped = new CountDownLatch(1);
  private final Thread thread;

  ProgressReporter(List<Transfer> transfers, ProgressListener listener) {
    long start = System.nanoTime();
    thread =
        Threads.named("progress")
            .newThread(
                () -> {
                  try {
                    while (!stopped.await(INTERVAL_MILLIS, TimeUnit.MILLISECONDS)) {
                      listener.report(
                          transfers.stream().mapToLong(Transfer::rows).sum(),
                          fraction(transfers),
                          Duration.ofNanos(System.nanoTime() - start));
                    }
                  } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                  }
                });
    thread.start();
  }

  private static OptionalDouble fraction(List<Transfer> transfers) {
    if (transfers.size() == 1) {
      return transfers.get(0).fraction();
    }
    double done = 0;
    double total = 0;
    for (Transfer transfer : transfers) {
      long weight = Math.max(1, transfer.weight());
      done += weight * transfer.fraction().orElse(0);
      total += weight;
    }
    return OptionalDouble.of(done / total);
  }

  @Override
  public void close() {
    stopped.countDown();
    Threads.join(thread);
  }
}
