package dev.waybill.jdbc.read;

import dev.waybill.api.Texts;
import dev.waybill.api.batch.Utf8;
import dev.waybill.api.type.DataType;

/** A value is not one of the type that its column is read as. */
public final class UndecodableValueException extends RuntimeException {
  private final String value;
  private final String problem;
  private final boolean becomesNull;

  private UndecodableValueException(String value, String problem, boolean becomesNull) {
    super(problem, null, false, false);
    this.value = value;
    this.problem = problem;
    this.becomesNull = becomesNull;
  }

  /**
   * A value that stops its row.
   *
   * @param value empty if the driver cannot spell it
   * @param problem what follows the value, with a remedy after a semicolon
   */
  public static UndecodableValueException refused(String value, String problem) {
    return new UndecodableValueException(value, problem, false);
  }

  static UndecodableValueException of(Object value, DataType type) {
    return refused(value.toString(), "is no value of type " + type + "; convert it in --select");
  }

  public static UndecodableValueException notUtf8(byte[] text) {
    return refused(
        Utf8.escape(text, 0, text.length),
        "is not UTF-8; correct it, or read its bytes with hex(...) in --select");
  }

  /** A value that the user wants as NULL, counted by a singular noun. */
  public static UndecodableValueException nulled(String kind) {
    return new UndecodableValueException("", kind, true);
  }

  String value() {
    return value;
  }

  /** The value and its problem, as a rejection gives them. */
  String reason() {
    return (value.isEmpty() ? "the value" : Texts.quote(value)) + " " + problem;
  }

  String problem() {
    return problem;
  }

  boolean becomesNull() {
    return becomesNull;
  }
}
