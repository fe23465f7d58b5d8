package dev.waybill.api.net;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A call of a library that blocks on a connection which nobody else can cut. It runs on another
 * thread, so that its caller can give it up. It may still take effect after that.
 */
public final class Call<T extends @Nullable Object> {
  /** What the other thread does. */
  public interface Work<T extends @Nullable Object, E extends Exception> {
    T run() throws E;
  }

  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(task -> Watchdog.daemon("waybill-call", task));
  private static final ThreadLocal<@Nullable Call<?>> CURRENT = new ThreadLocal<>();

  private final CompletableFuture<T> outcome = new CompletableFuture<>();
  private final BooleanSupplier unwanted;
  private final Future<?> thread;
  private volatile long lastSign = System.nanoTime();
  private volatile boolean progressed;
  private volatile boolean sends;

  /**
   * Starts the work.
   *
   * @param unwanted whether a transfer that makes progress is to be broken off
   */
  Call(Work<T, ?> work, BooleanSupplier unwanted) {
    this.unwanted = unwanted;
    thread = THREADS.submit(() -> run(work));
  }

  private void run(Work<T, ?> work) {
    CURRENT.set(this);
    try {
      outcome.complete(work.run());
    } catch (Exception | Error e) {
      outcome.completeExceptionally(new CompletionException(e));
    } finally {
      CURRENT.remove();
    }
  }

  /** Notes that this thread's call has received bytes. Throws if it is no longer wanted. */
  public static void noteProgress() throws IOException {
    Call<?> call = CURRENT.get();
    if (call != null) {
      call.proceed();
    }
  }

  /**
   * Makes a stream the body of this thread's call, whose progress is then how the library reads it.
   * The body of a call that is no longer wanted breaks off, so the request cannot take effect.
   */
  public static InputStream sending(InputStream body) {
    Call<?> call = CURRENT.get();
    if (call == null) {
      return body;
    }
    call.lastSign = System.nanoTime();
    call.sends = true;
    return new FilterInputStream(body) {
      @Override
      public int read() throws IOException {
        call.proceed();
        return in.read();
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        call.proceed();
        return in.read(bytes, offset, length);
      }
    };
  }

  private void proceed() throws IOException {
    if (outcome.isDone() || unwanted.getAsBoolean()) {
      throw new IOException("the transfer was broken off");
    }
    lastSign = System.nanoTime();
    progressed = true;
  }

  /** The nanoseconds since its start or its last progress. */
  long silence() {
    return System.nanoTime() - lastSign;
  }

  boolean hasProgressed() {
    return progressed;
  }

  boolean sends() {
    return sends;
  }

  /** Frees the caller. The interrupt frees the other thread too, where the library heeds it. */
  void giveUp(String reason) {
    if (outcome.completeExceptionally(new StalledException(reason))) {
      thread.cancel(true);
    }
  }

  boolean endsWithin(Duration time) throws InterruptedException {
    try {
      outcome.get(time.toNanos(), TimeUnit.NANOSECONDS);
      return true;
    } catch (ExecutionException e) {
      return true;
    } catch (TimeoutException e) {
      return false;
    }
  }

  /** Waits for the end, and throws what the work threw. */
  @SuppressWarnings("unchecked") // The caller names the work's own checked exception.
  <E extends Exception> T result() throws E, StalledException {
    try {
      return outcome.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw (E) (e.getCause() instanceof Exception failure ? failure : e);
    }
  }
}
