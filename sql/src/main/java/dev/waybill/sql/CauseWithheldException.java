package dev.waybill.sql;

/** A streamed query failed at its start, where DuckDB's driver does not say why. */
public final class CauseWithheldException extends RuntimeException {
  CauseWithheldException(Throwable cause) {
    super(cause);
  }
}
