package dev.waybill.mongodb;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.api.net.Watch;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Runs the driver's blocking calls on other threads, since nothing frees one that waits on a
 * socket. A load that is cancelled, or whose server is gone, leaves its call behind. Thread-safe.
 */
final class DriverCalls implements AutoCloseable {
  private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("mongodb"));
  private final String peer;
  private final Cancellation cancellation;
  private final Watch watch;

  /**
   * @param reachable whether the driver's heartbeats still find a server
   */
  DriverCalls(String peer, Cancellation cancellation, BooleanSupplier reachable) {
    this.peer = peer;
    this.cancellation = cancellation;
    watch =
        new Watch(
            peer,
            cancellation,
            () ->
                reachable.getAsBoolean()
                    ? new Watch.Finding("it has not answered yet", false)
                    : new Watch.Finding("it does not answer a new connection either", true));
  }

  <T> T await(Supplier<T> call) {
    CompletableFuture<T> result = CompletableFuture.supplyAsync(call, threads);
    try (Watch.Wait wait = watch.waiting(() -> result.cancel(false))) {
      return Threads.await(result);
    } catch (CancellationException e) {
      cancellation.throwIfCancelled();
      throw new LoadException(
          ErrorCode.CONNECTION_FAILED,
          "cannot read %s: %s; load again".formatted(peer, watch.stall()));
    }
  }

  /** Closes something of the driver's, which tells the server so. */
  void release(Runnable closing) {
    if (watch.stall() != null) {
      threads.execute(closing);
      return;
    }
    try {
      await(
          () -> {
            closing.run();
            return true;
          });
    } catch (LoadException e) {
      // The server drops idle cursors and sessions by itself.
    }
  }

  @Override
  public void close() {
    watch.close();
    threads.shutdown();
  }
}
