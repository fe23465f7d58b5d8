package dev.waybill.postgresql.decode;

/** How a field of the server's CSV may differ from the same value in Waybill's. */
public enum CsvField {
  /** It never does. */
  SAME,
  /** The server does not quote a number sign, which some readers take for a comment. */
  TEXT,
  /** The server writes only the first letter. */
  BOOLEAN,
  /** The server leaves out ".0", and has other names for what is not finite. */
  DOUBLE,
  /** It may be NaN, which no DECIMAL holds. */
  DECIMAL,
  /** A date or a timestamp, which differs only before the year 1 or beyond what batches hold. */
  DATED
}
