package dev.waybill.api.concurrent;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/**
 * Work that the first thread to come for it does: a worker, or the one that needs the result. So
 * nobody waits for workers that are busy with something else.
 */
public final class SharedTask<T> implements Runnable {
  private final Supplier<T> work;
  private final AtomicBoolean claimed = new AtomicBoolean();
  private final CompletableFuture<T> done = new CompletableFuture<>();

  public SharedTask(Supplier<T> work) {
    this.work = work;
  }

  @Override
  public void run() {
    if (claimed.getAndSet(true)) {
      return;
    }
    try {
      done.complete(work.get());
    } catch (RuntimeException | Error e) {
      done.completeExceptionally(e);
    }
  }

  public T result() {
    run();
    return Threads.await(done);
  }

  /** Calls the work off or, if a thread has begun it, waits for its end. */
  public void abandon() {
    if (claimed.getAndSet(true)) {
      done.handle((unused, failure) -> true).join();
    } else {
      done.cancel(false);
    }
  }
}
