package dev.waybill.engine.repeat;

/** A table's rows have shown that its plan must know more. The load starts again, and then does. */
public final class ReadAgainException extends RuntimeException {
  public ReadAgainException() {
    super(null, null, false, false);
  }
}
