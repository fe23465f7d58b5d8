package dev.waybill.api;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A load stopped. The message gives the place, the cause and a remedy. Unless the code is {@link
 * ErrorCode#COMMIT_UNKNOWN}, the target is as it was.
 */
public final class LoadException extends RuntimeException {
  private final ErrorCode code;
  private @Nullable String refusedColumn;
  private boolean refusedNull;

  public LoadException(ErrorCode code, String message) {
    this(code, message, null);
  }

  public LoadException(ErrorCode code, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.code = code;
  }

  /** Stops a load for a row that is not set aside. */
  public static LoadException of(Rejection rejection) {
    LoadException refusal = new LoadException(rejection.code(), rejection.message());
    refusal.refusedColumn = rejection.code() == ErrorCode.VALUE_REFUSED ? rejection.column() : null;
    refusal.refusedNull = rejection.reason().startsWith("NULL ");
    return refusal;
  }

  /** The same failure, with a further remedy. */
  public LoadException withRemedy(String remedy) {
    LoadException longer = new LoadException(code, getMessage() + "; " + remedy, this);
    longer.refusedColumn = refusedColumn;
    longer.refusedNull = refusedNull;
    return longer;
  }

  /** Whether the value of the {@link #refusedColumn} was NULL. */
  public boolean refusedNull() {
    return refusedNull;
  }

  /** The column whose value was refused, if that is what stopped the load. */
  public @Nullable String refusedColumn() {
    return refusedColumn;
  }

  /**
   * Describes a failed file operation.
   *
   * @param action what was tried, such as {@code "cannot read orders.csv"}
   */
  public static LoadException ofFile(ErrorCode code, String action, IOException cause) {
    String reason =
        cause instanceof FileSystemException named ? named.getReason() : cause.getMessage();
    if (cause instanceof AccessDeniedException) {
      return new LoadException(ErrorCode.ACCESS_DENIED, action + ": permission denied", cause);
    }
    if (cause instanceof NoSuchFileException) {
      return new LoadException(code, action + ": no such file or folder", cause);
    }
    if (reason != null && meansDiskFull(reason)) {
      return new LoadException(
          ErrorCode.DISK_FULL,
          action + ": the disk is full; free some space and load again",
          cause);
    }
    return new LoadException(
        code,
        action + ": " + Objects.requireNonNullElse(reason, cause.getClass().getSimpleName()),
        cause);
  }

  /** Whether an operating system's message says that there is no room to write. */
  public static boolean meansDiskFull(String message) {
    return Stream.of(
            "No space left on device",
            "not enough space on the disk",
            "quota exceeded",
            "File too large")
        .anyMatch(message::contains);
  }

  public ErrorCode code() {
    return code;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
