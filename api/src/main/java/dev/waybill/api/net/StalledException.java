package dev.waybill.api.net;

import java.net.SocketException;
import org.jspecify.annotations.Nullable;

/** What a driver gets from a socket that its {@link Watch} has given up. */
public final class StalledException extends SocketException {
  StalledException(String reason) {
    super(reason);
  }

  /** Why the connection was given up, if that is the cause of a failure; otherwise null. */
  public static @Nullable String reasonFor(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof StalledException) {
        return cause.getMessage();
      }
    }
    return null;
  }
}
