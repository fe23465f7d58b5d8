package dev.waybill.postgresql.decode;

/** The binary form in which the server sends a value, or each element of an array. */
public enum WireFormat {
  BOOLEAN,
  TWO_BYTES,
  FOUR_BYTES,
  EIGHT_BYTES,
  /** Text or a blob, as it is. */
  BYTES,
  /** JSON text, of which the server has checked only the syntax. */
  JSON,
  JSONB,
  UUID,
  DATE,
  TIMESTAMP,
  INTERVAL,
  MONEY,
  /** A {@code numeric}, read as a DECIMAL or as text. */
  NUMERIC,
  /** A {@code numeric} whose DECIMAL must also keep the count of digits after the point. */
  NUMERIC_OF_ONE_SCALE
}
