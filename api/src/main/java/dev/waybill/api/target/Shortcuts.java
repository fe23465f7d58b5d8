package dev.waybill.api.target;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Lets a target take a way that is faster but cannot deal with every row, such as to build an index
 * after the rows, which names no duplicate's line. If a shortcut fails, the engine rolls back and
 * loads once more without it. Thread-safe.
 */
public final class Shortcuts {
  /** Has the engine discard what it staged, and start again. */
  public static final class FailedException extends RuntimeException {
    private final String shortcut;

    public FailedException(String shortcut, @Nullable Exception cause) {
      super("the target cannot take this shortcut: " + shortcut, cause, false, false);
      this.shortcut = shortcut;
    }
  }

  private final Set<String> failed = ConcurrentHashMap.newKeySet();
  private final Set<String> suspects = ConcurrentHashMap.newKeySet();
  private volatile boolean ruledOut;

  private Shortcuts() {}

  public static Shortcuts of(LoadContext context) {
    return context.shared(Shortcuts.class, Shortcuts.class, Shortcuts::new);
  }

  /** Whether a target may take the shortcut to which it gives this name. */
  public boolean allow(String shortcut) {
    return !ruledOut && !failed.contains(shortcut);
  }

  /** The same as {@link #allow}, for a shortcut whose failure looks like that of a bad row. */
  public boolean allowAsSuspect(String shortcut) {
    if (allow(shortcut)) {
      suspects.add(shortcut);
    }
    return allow(shortcut);
  }

  /** Whether a failure may be that of a suspect, which the next attempt will then not take. */
  public boolean ruleOutSuspects(LoadException failure) {
    return (failure.code() == ErrorCode.CONSTRAINT_VIOLATED
            || failure.code() == ErrorCode.VALUE_REFUSED)
        && failed.addAll(suspects);
  }

  /** Says that the load cannot start again, as when its rows can be read only once. */
  public void ruleOutAll() {
    ruledOut = true;
  }

  /** Keeps the next attempt from failing in the same way. */
  public void ruleOut(FailedException failure) {
    if (!allow(failure.shortcut)) {
      throw new IllegalStateException("a shortcut was taken that was ruled out", failure);
    }
    failed.add(failure.shortcut);
  }
}
