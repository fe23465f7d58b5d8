package dev.waybill.api;

/** Why a load stopped. The names are stable: scripts may match on them. */
public enum ErrorCode {
  INTERNAL(Category.BUG),
  INVALID_OPTION(Category.USAGE),
  INVALID_SQL(Category.USAGE),
  UNSUPPORTED_LOCATION(Category.USAGE),
  TABLE_EXISTS(Category.USAGE),
  /** The bytes are not what their format demands: a ragged row, a bad checksum, an empty file. */
  MALFORMED_INPUT(Category.DATA),
  LIMIT_EXCEEDED(Category.DATA),
  /** A value would not arrive unchanged, or the target's column does not take it. */
  VALUE_REFUSED(Category.DATA),
  CONSTRAINT_VIOLATED(Category.DATA),
  DUPLICATE_KEY(Category.DATA),
  COLUMN_MISMATCH(Category.DATA),
  UNSUPPORTED_TYPE(Category.DATA),
  NO_ROWS(Category.DATA),
  TOO_MANY_REJECTS(Category.DATA),
  CHECK_FAILED(Category.DATA),
  /** A row is not in the range that the load replaces. */
  OUTSIDE_RANGE(Category.DATA),
  /** The source or the table is not as earlier loads have left it, and the user must choose. */
  STATE_MISMATCH(Category.DATA),
  COUNT_MISMATCH(Category.DATA),
  VALUES_DIFFER(Category.DATA),
  SOURCE_NOT_FOUND(Category.SYSTEM),
  SOURCE_FAILED(Category.SYSTEM),
  CONNECTION_FAILED(Category.SYSTEM),
  ACCESS_DENIED(Category.SYSTEM),
  TARGET_LOCKED(Category.SYSTEM),
  /** Another load changed the same table or history first. */
  CONFLICT(Category.SYSTEM),
  TARGET_FAILED(Category.SYSTEM),
  DISK_FULL(Category.SYSTEM),
  OUT_OF_MEMORY(Category.SYSTEM),
  COMMIT_UNKNOWN(Category.UNKNOWN_OUTCOME),
  CANCELLED(Category.CANCELLED);

  /** Who has to act, and with that the command's exit status. */
  public enum Category {
    BUG(1),
    USAGE(2),
    DATA(3),
    SYSTEM(4),
    UNKNOWN_OUTCOME(5),
    CANCELLED(130);

    private final int exitStatus;

    Category(int exitStatus) {
      this.exitStatus = exitStatus;
    }

    public int exitStatus() {
      return exitStatus;
    }
  }

  private final Category category;

  ErrorCode(Category category) {
    this.category = category;
  }

  public Category category() {
    return category;
  }
}
