package dev.waybill.api.storage;

import dev.waybill.api.Cancellation;
import dev.waybill.api.net.Call;
import dev.waybill.api.net.Peer;
import dev.waybill.api.net.SilenceLimits;
import dev.waybill.api.net.StalledException;
import dev.waybill.api.net.WaitNotice;
import dev.waybill.api.retry.Attempts;
import dev.waybill.api.retry.RetryPolicy;
import dev.waybill.api.storage.StoreException.Kind;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Sends requests to one store or web server, and repeats those that may succeed later, under {@link
 * RetryPolicy#request}. Each attempt is a {@link Call}, and so runs on another thread.
 */
public final class Retries {
  /** One attempt. */
  public interface Request<T> {
    T send() throws IOException;
  }

  public static final int DEFAULT = 8;

  /** A server that has never answered is more likely misspelled than restarting. */
  private static final int BEFORE_FIRST_ANSWER = 2;

  /** Their pauses add up to less than two seconds. */
  private static final int AFTER_CANCELLATION = 4;

  private final Peer peer;
  private final int most;
  private final Cancellation cancellation;
  private final boolean cancellable;
  private final AtomicBoolean answered;
  private final Runnable onSilence;

  /**
   * The policy for one server.
   *
   * @param server such as {@code s3://bucket/}, without secrets
   */
  public Retries(String server, int most, Cancellation cancellation) {
    this(new Peer(server, cancellation), most, cancellation, true, new AtomicBoolean(), () -> {});
  }

  private Retries(
      Peer peer,
      int most,
      Cancellation cancellation,
      boolean cancellable,
      AtomicBoolean answered,
      Runnable onSilence) {
    this.peer = peer;
    this.most = most;
    this.cancellation = cancellation;
    this.cancellable = cancellable;
    this.answered = answered;
    this.onSilence = onSilence;
  }

  /**
   * The same policy for what must be done even after a cancellation, such as cleaning up. That
   * still fails within seconds of one if the server is silent.
   */
  public Retries uncancellable() {
    return new Retries(peer, most, cancellation, false, new AtomicBoolean(), () -> {});
  }

  /** The same, but with an action for each attempt that was given up for its silence. */
  Retries onSilence(Runnable action) {
    return new Retries(peer, most, cancellation, cancellable, answered, action);
  }

  public <T> T send(Request<T> request) throws IOException {
    return send("a request", request);
  }

  /**
   * Names the request while it is waited for.
   *
   * @param subject what is asked for, such as {@code page 3}
   */
  public <T> T send(String subject, Request<T> request) throws IOException {
    WaitNotice notice = peer.newWait();
    String reason = "no answer to " + subject + " yet";
    long silence = 0;
    Attempts attempts = RetryPolicy.request(most).beginUncancellable();
    while (true) {
      int failures = attempts.count();
      throwIfCancelled();
      long start = System.nanoTime();
      try {
        T result = attempt(notice, reason, request);
        answered.set(true);
        return result;
      } catch (StoreException e) {
        if (e.isSilence()) {
          onSilence.run();
          silence += System.nanoTime() - start;
          // Whoever asks for more retries wants to outlast a longer outage.
          if (failures > 1
              && silence
                  >= SilenceLimits.current().limit().toNanos() * Math.max(1, most / DEFAULT)) {
            peer.takeForDead();
          }
        }
        reason = subject + " is tried again, since " + e.getMessage();
        if (!pause(attempts, e, notice, reason)) {
          throwIfCancelled();
          throw last(e, failures);
        }
      }
    }
  }

  private boolean pause(
      Attempts attempts, StoreException failure, WaitNotice notice, String reason) {
    return attempts.again(
        failure.leastPause(),
        () -> {
          boolean worthwhile = isWorthRepeating(failure, attempts.count());
          if (worthwhile) {
            notice.stillWaiting(reason);
          }
          return worthwhile;
        });
  }

  private <T> T attempt(WaitNotice notice, String reason, Request<T> request) throws IOException {
    try {
      return peer.call(
          notice, reason, () -> cancellable && cancellation.isCancelled(), request::send);
    } catch (StalledException e) {
      throw StoreException.ofNetwork(e);
    }
  }

  void throwIfCancelled() {
    if (cancellable) {
      cancellation.throwIfCancelled();
    }
  }

  private boolean isWorthRepeating(StoreException failure, int failures) {
    throwIfCancelled();
    return failure.mayPass() && failures <= limit(failure);
  }

  private static StoreException last(StoreException failure, int failures) {
    return failures == 1 || !failure.mayPass()
        ? failure
        : new StoreException(failure.kind(), failure.getMessage() + " (" + failures + " attempts)");
  }

  private int limit(StoreException failure) {
    if (failure.isSilence() && peer.isTakenForDead()) {
      return 0;
    }
    if (failure.kind() == Kind.UNREACHABLE && !answered.get()) {
      return BEFORE_FIRST_ANSWER;
    }
    return cancellation.isCancelled() ? AFTER_CANCELLATION : most;
  }
}
