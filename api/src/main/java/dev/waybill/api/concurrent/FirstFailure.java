package dev.waybill.api.concurrent;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Carries the first of several threads' failures to the thread that reports it. */
public final class FirstFailure {
  private final AtomicReference<@Nullable Throwable> first = new AtomicReference<>();

  /** Takes an unchecked exception or an error. */
  public void record(Throwable failure) {
    first.compareAndSet(null, failure);
  }

  /** Throws the recorded failure, if there is one. */
  public void rethrow() {
    Throwable failure = first.get();
    if (failure instanceof Error error) {
      throw error;
    }
    if (failure != null) {
      throw (RuntimeException) failure;
    }
  }
}
