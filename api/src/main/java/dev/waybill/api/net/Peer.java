package dev.waybill.api.net;

import dev.waybill.api.Cancellation;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A server that is reached through an HTTP library, which times out in reads but not in writes, and
 * heeds no cancellation. Each request is a {@link Call}, which is given up when it has been silent
 * for longer than {@link SilenceLimits} allows.
 *
 * <p>A server that is taken for dead gets less time, so that cleaning up does not wait the whole
 * time again at each step. After four such requests, more fail unsent for a while.
 *
 * <p>Thread-safe.
 */
public final class Peer {
  private static final String STOPPED_ANSWERING = "the server stopped answering";
  private static final Duration TICK = Duration.ofMillis(100);

  private static final int LAST_CHANCES = 4;

  private final String name;
  private final Cancellation cancellation;
  private final SilenceLimits limits = SilenceLimits.current();
  private volatile boolean dead;

  /** The requests that were given up though the server was already taken for dead. */
  private final AtomicInteger lastChances = new AtomicInteger();

  private volatile long lastChanceAt;

  /**
   * A server that is taken for alive.
   *
   * @param name such as {@code s3://bucket/}, without secrets
   */
  public Peer(String name, Cancellation cancellation) {
    this.name = name;
    this.cancellation = cancellation;
  }

  /** How long a request may be silent. Set the library's own timeout of reads to this. */
  public static Duration timeout() {
    return SilenceLimits.current().forRequest();
  }

  /** Begins a wait, which may take several requests. */
  public WaitNotice newWait() {
    return new WaitNotice(name);
  }

  /**
   * Makes one request.
   *
   * @param reason what the notice says while nothing moves
   * @param unwanted whether a transfer that makes progress is to be broken off
   * @throws StalledException if it was given up, after which it may still take effect
   */
  public <T extends @Nullable Object, E extends Exception> T call(
      WaitNotice notice, String reason, BooleanSupplier unwanted, Call.Work<T, E> request)
      throws E, StalledException {
    if (lastChances.get() >= LAST_CHANCES
        && System.nanoTime() - lastChanceAt < limits.beforeAskingAgain().toNanos()) {
      throw new StalledException(STOPPED_ANSWERING);
    }
    boolean lastChance = dead;
    Call<T> call = new Call<>(request, unwanted);
    try {
      while (!call.endsWithin(TICK)) {
        if (!call.hasProgressed() || call.silence() >= limits.beforeNotice().toNanos()) {
          notice.stillWaiting(reason);
        }
        boolean cancelled = cancellation.isCancelled();
        if (call.silence() >= longestSilence(call, cancelled)) {
          if (lastChance) {
            lastChanceAt = System.nanoTime();
            lastChances.incrementAndGet();
          } else if (cancelled) {
            takeForDead();
          }
          call.giveUp(cancelled ? SilenceLimits.CANCELLED_IN_SILENCE : STOPPED_ANSWERING);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      call.giveUp("the wait for the answer was interrupted");
    }
    T result = call.<E>result();
    dead = false;
    lastChances.set(0);
    return result;
  }

  private long longestSilence(Call<?> call, boolean cancelled) {
    if (cancelled) {
      return limits.afterCancellation(dead).toNanos();
    }
    if (dead) {
      return limits.forDeadServer().toNanos();
    }
    // The library's own timeout sees to a request that only waits.
    return call.sends() ? limits.forRequest().toNanos() : Long.MAX_VALUE;
  }

  /** Holds until a request succeeds. */
  public void takeForDead() {
    dead = true;
  }

  public boolean isTakenForDead() {
    return dead;
  }
}
