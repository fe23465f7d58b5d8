package dev.waybill.compat.lakexpress.flags;

import dev.waybill.api.ErrorCode;

/** LakeXpress's exit statuses for failures. */
public enum Exit {
  USAGE(2),
  CONFIGURATION(10),
  CONNECTION(12),
  NO_CREDENTIALS_FILE(21),
  LOG_FAILED(31),
  SOME_TABLES_FAILED(40),
  ALL_TABLES_FAILED(41),
  NOTHING_MATCHED(44),
  NO_SUCH_RUN(45),
  PUBLISH_FAILED(46);

  /** Ends the command with a message, which holds no secret. */
  public static final class Failure extends RuntimeException {
    public final int status;

    private Failure(int status, String message) {
      super(message);
      this.status = status;
    }
  }

  private final int status;

  Exit(int status) {
    this.status = status;
  }

  /** For a failure outside any table's loads. */
  public static int statusOf(ErrorCode code) {
    return switch (code) {
      case CONNECTION_FAILED, ACCESS_DENIED, TARGET_LOCKED -> CONNECTION.status;
      case INVALID_OPTION, UNSUPPORTED_LOCATION, SOURCE_NOT_FOUND -> CONFIGURATION.status;
      default -> ErrorCode.Category.BUG.exitStatus();
    };
  }

  public Failure because(String message) {
    return new Failure(status, message);
  }
}
