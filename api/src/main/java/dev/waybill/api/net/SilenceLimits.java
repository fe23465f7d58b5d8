package dev.waybill.api.net;

import java.time.Duration;

/**
 * The one rule for how long a server may be silent, for a {@link Watch} on a connection and for a
 * {@link Peer}'s requests alike. The figures in brackets are the usual ones.
 *
 * @param limit after which a stalled server is given up (two minutes)
 */
public record SilenceLimits(Duration limit) {
  /** The system property that sets the limit, in seconds. */
  public static final String PROPERTY = "waybill.stall.seconds";

  static final String CANCELLED_IN_SILENCE = "the load was cancelled while the server was silent";
  private static final int USUAL_SECONDS = 120;
  private static final Duration GRACE = Duration.ofSeconds(3);
  private static final Duration GRACE_IF_DEAD = Duration.ofSeconds(1);

  /** As the system property has it now. */
  public static SilenceLimits current() {
    return new SilenceLimits(Duration.ofSeconds(Integer.getInteger(PROPERTY, USUAL_SECONDS)));
  }

  /** Before the user is told what the load waits for (ten seconds). */
  Duration beforeNotice() {
    return limit.dividedBy(12);
  }

  /** For one request, and for how long a connection must have been found stalled (a minute). */
  public Duration forRequest() {
    return limit.dividedBy(2);
  }

  /** Before a silent server is asked again why, or a dead one tried again (half a minute). */
  Duration beforeAskingAgain() {
    return limit.dividedBy(4);
  }

  /** For the question why a server is silent (15 seconds). */
  Duration forExaminer() {
    Duration share = limit.dividedBy(8);
    return share.compareTo(GRACE) > 0 ? share : GRACE;
  }

  /** For a request to a server that is already taken for dead (ten seconds). */
  Duration forDeadServer() {
    return limit.dividedBy(12);
  }

  /**
   * After a cancellation (three seconds).
   *
   * @param dead whether the server has already left this load unanswered (one second)
   */
  Duration afterCancellation(boolean dead) {
    return dead ? GRACE_IF_DEAD : GRACE;
  }
}
