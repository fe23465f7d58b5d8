package dev.waybill.postgresql.copy;

/** The form in which a COPY sends rows. */
public enum CopyFormat {
  BINARY,
  CSV
}
