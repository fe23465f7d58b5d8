package dev.waybill.api.storage;

import dev.waybill.api.net.StalledException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.security.cert.CertificateException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One request failed. {@link ObjectStore} tries it again, or tells the user. */
public final class StoreException extends IOException {
  /** What went wrong. */
  public enum Kind {
    /** The connection broke or timed out, or the service is busy. */
    TRANSIENT,
    /** No connection came about. */
    UNREACHABLE,
    DENIED,
    NO_BUCKET,
    NO_OBJECT,
    /** The object is not of the version that was asked for, or exists though it must not. */
    CONDITION_FAILED,
    OTHER;

    /** What an HTTP status says by itself. */
    public static Kind ofStatus(int status) {
      return switch (status) {
        case 401, 403 -> DENIED;
        case 404, 410 -> NO_OBJECT;
        case 412, 416 -> CONDITION_FAILED;
        case 408, 429, 500, 502, 503, 504 -> TRANSIENT;
        default -> OTHER;
      };
    }
  }

  private final Kind kind;
  private final Duration leastPause;
  private final boolean silence;

  /**
   * @param cause for the user, without secrets: {@code the store answered 503 SlowDown}
   */
  public StoreException(Kind kind, String cause) {
    this(kind, cause, Duration.ZERO);
  }

  /** A failure for which the server has said how long to wait. */
  public StoreException(Kind kind, String cause, Duration leastPause) {
    this(kind, cause, leastPause, false);
  }

  private StoreException(Kind kind, String cause, Duration leastPause, boolean silence) {
    super(cause);
    this.silence = silence;
    this.kind = kind;
    this.leastPause = leastPause;
  }

  /**
   * Describes a request that got no answer, or half of one. The failure itself is not kept, since
   * libraries put signed URLs into their messages.
   */
  public static StoreException ofNetwork(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      StoreException known = recognised(cause);
      if (known != null) {
        return known;
      }
    }
    return new StoreException(Kind.TRANSIENT, "the connection broke");
  }

  private static @Nullable StoreException recognised(Throwable cause) {
    if (cause instanceof StoreException described) {
      return described;
    }
    if (cause instanceof UnknownHostException
        || cause instanceof UnresolvedAddressException
        || cause.getCause() instanceof UnresolvedAddressException) {
      return new StoreException(Kind.UNREACHABLE, "the host's name is unknown");
    }
    if (cause instanceof CertificateException) {
      return new StoreException(
          Kind.OTHER,
          "the server's certificate is not trusted for this host; check the host, or add the certificate to Java's trust store");
    }
    if (cause instanceof ConnectException
        || cause instanceof NoRouteToHostException
        || cause instanceof HttpConnectTimeoutException) {
      return new StoreException(Kind.UNREACHABLE, "the server accepts no connection");
    }
    if (cause instanceof StalledException) {
      return new StoreException(
          Kind.TRANSIENT, String.valueOf(cause.getMessage()), Duration.ZERO, true);
    }
    if (cause instanceof SocketTimeoutException || cause instanceof HttpTimeoutException) {
      return new StoreException(
          Kind.TRANSIENT, "the server stopped answering", Duration.ZERO, true);
    }
    return null;
  }

  /** Whether the request was given up without an answer, and so may yet take effect. */
  public boolean isSilence() {
    return silence;
  }

  boolean mayPass() {
    return kind == Kind.TRANSIENT || kind == Kind.UNREACHABLE;
  }

  Duration leastPause() {
    return leastPause;
  }

  public Kind kind() {
    return kind;
  }
}
