package dev.waybill.kit.sql.translate;

import static java.util.Objects.requireNonNull;

/** An object cannot be had in the target with the same meaning. The message is the reason. */
public final class UntranslatableException extends RuntimeException {

  public UntranslatableException(String reason) {
    super(reason, null, false, false);
  }

  /** The reason for a piece of SQL, such as {@code the function soundex}. */
  public static UntranslatableException of(String what) {
    return new UntranslatableException("Waybill does not translate " + what);
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
