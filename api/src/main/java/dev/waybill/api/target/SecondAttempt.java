package dev.waybill.api.target;

import dev.waybill.api.LoadContext;

/**
 * Lets a target take a shortcut on which it cannot tell which row it refuses, such as building an
 * index after the rows. If the shortcut fails, the engine rolls back and loads once more, and the
 * target then goes the long way. Thread-safe.
 */
public final class SecondAttempt {
  /** Has the engine discard what it staged, and start again. */
  public static final class NeededException extends RuntimeException {
    private NeededException(Exception cause) {
      super("a shortcut of the target has failed", cause, false, false);
    }
  }

  private volatile boolean possible = true;

  private SecondAttempt() {}

  public static SecondAttempt of(LoadContext context) {
    return context.shared(SecondAttempt.class, SecondAttempt.class, SecondAttempt::new);
  }

  /** Says that the load's rows can be read only once. */
  public void ruleOut() {
    possible = false;
  }

  /** Whether a shortcut may be taken. False during the second attempt. */
  public boolean isPossible() {
    return possible;
  }

  /** Returns what to throw for a shortcut that has failed. */
  public NeededException demand(Exception cause) {
    possible = false;
    return new NeededException(cause);
  }
}
