package dev.waybill.api;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Stops a load from another thread. A load that has begun its commit finishes it, unless its server
 * stays silent: it then fails with {@link ErrorCode#COMMIT_UNKNOWN}.
 */
public final class Cancellation {
  /** Ends an action's registration. */
  public interface Registration extends AutoCloseable {
    @Override
    void close();
  }

  private final List<Runnable> actions = new CopyOnWriteArrayList<>();
  private volatile boolean cancelled;

  public void cancel() {
    cancelled = true;
    actions.forEach(Runnable::run);
  }

  public boolean isCancelled() {
    return cancelled;
  }

  public void throwIfCancelled() {
    if (cancelled) {
      throw new LoadException(ErrorCode.CANCELLED, "cancelled; nothing was loaded");
    }
  }

  /**
   * Registers what interrupts a blocking call, such as cancelling a statement. The action may run
   * on any thread, more than once, and must not throw. It runs at once if already cancelled.
   */
  public Registration onCancel(Runnable action) {
    actions.add(action);
    if (cancelled) {
      action.run();
    }
    return () -> actions.remove(action);
  }
}
