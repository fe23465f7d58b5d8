package dev.waybill.api.net;

import java.time.Duration;

/**
 * Says what one thread waits for, once it has waited for ten seconds. It speaks again when the
 * reason changes, and every five minutes.
 */
public final class WaitNotice {
  private static final Duration REPEAT = Duration.ofMinutes(5);

  private final String awaited;
  private final long start = System.nanoTime();
  private final long delay = SilenceLimits.current().beforeNotice().toNanos();
  private String told = "";
  private long toldAt;

  /**
   * Begins a wait.
   *
   * @param awaited such as {@code s3://bucket/}, without secrets
   */
  public WaitNotice(String awaited) {
    this.awaited = awaited;
  }

  /**
   * Call this a few times a second while the wait lasts.
   *
   * @param reason a clause, such as {@code process 7 holds it}
   */
  public void stillWaiting(String reason) {
    if (System.nanoTime() - start >= delay) {
      tell(reason);
    }
  }

  /** For a wait that is known to be long. */
  void tell(String reason) {
    long now = System.nanoTime();
    if (!reason.equals(told) || now - toldAt > REPEAT.toNanos()) {
      told = reason;
      toldAt = now;
      Watchdog.tell("waiting for %s: %s".formatted(awaited, reason));
    }
  }
}
