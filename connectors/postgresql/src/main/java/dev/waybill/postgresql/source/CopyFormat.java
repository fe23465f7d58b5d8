package dev.waybill.postgresql.source;

/** The form in which a COPY sends rows. */
public enum CopyFormat {
  BINARY,
  CSV
}
