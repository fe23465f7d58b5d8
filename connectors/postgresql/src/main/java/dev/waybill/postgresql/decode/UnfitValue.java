package dev.waybill.postgresql.decode;

import org.jspecify.annotations.Nullable;

/** A value has no place in its column's type. Its message is the value, the cause and a remedy. */
public final class UnfitValue extends RuntimeException {
  private static final String AS_TEXT = "; keep it as text with --type COLUMN=VARCHAR";

  private final boolean unforeseen;
  private final @Nullable String escaped;

  private UnfitValue(String message, boolean unforeseen, @Nullable String escaped) {
    super(message, null, false, false);
    this.unforeseen = unforeseen;
    this.escaped = escaped;
  }

  static UnfitValue refused(String problem) {
    return new UnfitValue(problem + AS_TEXT, false, null);
  }

  static UnfitValue unforeseen(String problem) {
    return new UnfitValue(problem + AS_TEXT, true, null);
  }

  /** For bytes that are no characters. */
  static UnfitValue noText(String message, String escaped) {
    return new UnfitValue(message, false, escaped);
  }

  /** Whether a {@link ValueSurvey} that had met the value would have chosen another type. */
  public boolean isUnforeseen() {
    return unforeseen;
  }

  /** What stands for the value in a message or a rejects file. */
  String spelling() {
    return escaped == null ? "?" : escaped;
  }
}
