package dev.waybill.api.net;

import dev.waybill.api.Cancellation;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Watches one connection while a thread waits on it. Following {@link SilenceLimits}, it says what
 * the load waits for, and abandons a connection that is stalled, or silent after a cancellation.
 * Thread-safe.
 */
public final class Watch implements AutoCloseable {
  private static final Duration TIME_TO_GIVE_UP = Duration.ofSeconds(2);

  /** Inherited, as a driver may connect on a thread of its own to enforce a timeout. */
  private static final InheritableThreadLocal<@Nullable Watch> CONNECTING =
      new InheritableThreadLocal<>();

  /**
   * Why a peer is silent.
   *
   * @param reason a clause, such as {@code process 7 holds a lock}
   * @param stalled whether the silence is the connection's fault, and not work or a lock
   */
  public record Finding(String reason, boolean stalled) {}

  /** Asks a server, over another connection, why it is silent. Runs on a thread of its own. */
  public interface Examiner {
    Finding examine();

    /** Ends the server's side of a connection that is about to be cut, which may hold locks. */
    default void giveUp() {}
  }

  /** A driver's call that opens a connection. */
  public interface Connecting<T, E extends Exception> {
    T connect() throws E;
  }

  /** Something that a thread can wait on. Closing it frees that thread. */
  interface Line extends Closeable {
    /** How long the present wait has lasted, in nanoseconds; 0 if nobody waits. */
    long silence();
  }

  /** The end of a wait. */
  public interface Wait extends AutoCloseable {
    @Override
    void close();
  }

  private final String peer;
  private final Cancellation cancellation;

  /** Null for an examiner's own connection. */
  private final @Nullable Examiner examiner;

  private final SilenceLimits limits = SilenceLimits.current();
  private final Set<Line> lines = ConcurrentHashMap.newKeySet();
  private volatile @Nullable String stall;
  private volatile @Nullable CompletableFuture<Boolean> givingUp;

  /** Whether the peer has left another connection of this load unanswered as that was abandoned. */
  private volatile boolean unreachable;

  /** These describe the present silence, and count from its start. */
  private long lastSilence;

  private long nextExamination;
  private long stalledSince;
  private WaitNotice notice;
  private boolean examining;

  /**
   * Starts watching.
   *
   * @param peer such as {@code PostgreSQL at db:5432}, without secrets
   */
  public Watch(String peer, Cancellation cancellation, @Nullable Examiner examiner) {
    this.peer = peer;
    this.cancellation = cancellation;
    this.examiner = examiner;
    startOver();
    Watchdog.add(this);
  }

  /** For an examiner's own connection, which is cut without a word if it is silent. */
  public static Watch ofExaminer(Cancellation cancellation) {
    return new Watch("", cancellation, null);
  }

  /** Watches the sockets that the driver takes from {@link WatchedSockets} for this connection. */
  public <T, E extends Exception> T connect(Connecting<T, E> driver) throws E {
    CONNECTING.set(this);
    try {
      return driver.connect();
    } finally {
      CONNECTING.remove();
    }
  }

  static @Nullable Watch connecting() {
    return CONNECTING.get();
  }

  /**
   * Watches a call of a library that takes no socket factory.
   *
   * @param cutter frees the waiting thread
   */
  public Wait waiting(Runnable cutter) {
    long start = System.nanoTime();
    Line line =
        new Line() {
          @Override
          public long silence() {
            return System.nanoTime() - start;
          }

          @Override
          public void close() {
            cutter.run();
          }
        };
    add(line);
    return () -> remove(line);
  }

  /**
   * Watches a call that nothing can interrupt.
   *
   * @throws StalledException if it was given up, after which it may still take effect
   */
  public <T extends @Nullable Object, E extends Exception> T call(Call.Work<T, E> work)
      throws E, StalledException {
    Call<T> call = new Call<>(work, () -> false);
    try (Wait unused =
        waiting(
            () ->
                call.giveUp(
                    Objects.requireNonNullElse(stall, SilenceLimits.CANCELLED_IN_SILENCE)))) {
      return call.<E>result();
    }
  }

  void add(Line line) {
    lines.add(line);
  }

  void remove(Line line) {
    lines.remove(line);
  }

  /** Whether a thread is waiting on the connection now. */
  public boolean isWaiting() {
    return silence() > 0;
  }

  private long silence() {
    return lines.stream().mapToLong(Line::silence).max().orElse(0);
  }

  /** Why the watch gave the connection up as stalled; null if it has not. */
  public @Nullable String stall() {
    return stall;
  }

  /** Drops the connection at once. A driver's own abort can block, above all under TLS. */
  public void cut() {
    for (Line line : lines) {
      try {
        line.close();
      } catch (IOException ignored) {
        // It is unusable either way.
      }
    }
  }

  /**
   * Has the server end its side of the connection, and then cuts it. A cut alone does not get past
   * a stalled network, so the server would keep its locks. Waits two seconds at most.
   */
  public void abandon() {
    if (examiner != null && stall == null && !unreachable && !giveUp(examiner).join()) {
      // A load cleans up one connection after another, and their waits would add up.
      for (Watch other : Watchdog.current()) {
        if (other.cancellation == cancellation && other.peer.equals(peer)) {
          other.unreachable = true;
        }
      }
    }
    cut();
  }

  /** Asks once. Completes with whether the examiner was done in time. */
  private synchronized CompletableFuture<Boolean> giveUp(Examiner examiner) {
    CompletableFuture<Boolean> attempt = givingUp;
    if (attempt == null) {
      attempt =
          CompletableFuture.runAsync(examiner::giveUp, Watchdog::inBackground)
              .handle((nothing, failure) -> true)
              .completeOnTimeout(false, TIME_TO_GIVE_UP.toMillis(), TimeUnit.MILLISECONDS);
      givingUp = attempt;
    }
    return attempt;
  }

  /** Whether the connection has been given up, so that its errors may be of our own making. */
  public boolean isAbandoned() {
    return givingUp != null || stall != null;
  }

  /** Called a few times a second. */
  synchronized void check() {
    long silence = silence();
    if (silence < lastSilence) {
      startOver();
    }
    lastSilence = silence;
    if ((cancellation.isCancelled() && silence > limits.afterCancellation(unreachable).toNanos())
        || (examiner == null && silence > limits.forExaminer().toNanos())) {
      Watchdog.inBackground(this::abandon);
    } else if (examiner != null && silence >= nextExamination && !examining) {
      examining = true;
      nextExamination = silence + limits.beforeAskingAgain().toNanos();
      Watchdog.inBackground(() -> examine(examiner, silence));
    }
  }

  private void startOver() {
    nextExamination = limits.beforeNotice().toNanos();
    stalledSince = 0;
    notice = new WaitNotice(peer);
  }

  private void examine(Examiner examiner, long silenceBefore) {
    try {
      Finding finding = examiner.examine();
      if (isHopeless(finding, silenceBefore)) {
        stall = "no answer for %s s: %s".formatted(seconds(silence()), finding.reason());
        try {
          examiner.giveUp();
        } finally {
          cut();
        }
      }
    } finally {
      synchronized (this) {
        examining = false;
      }
    }
  }

  /** Tells the finding, if the same wait is still going on. One finding alone proves no stall. */
  private synchronized boolean isHopeless(Finding finding, long silenceBefore) {
    long silence = silence();
    if (silence < silenceBefore) {
      return false;
    }
    notice.tell(finding.reason());
    if (!finding.stalled()) {
      stalledSince = 0;
    } else if (stalledSince == 0) {
      stalledSince = silence;
    }
    return finding.stalled()
        && silence >= limits.limit().toNanos()
        && silence - stalledSince >= limits.forRequest().toNanos();
  }

  private static long seconds(long nanos) {
    return Duration.ofNanos(nanos).toSeconds();
  }

  @Override
  public void close() {
    Watchdog.remove(this);
  }
}
