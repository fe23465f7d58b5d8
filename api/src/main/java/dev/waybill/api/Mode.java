package dev.waybill.api;

import java.util.Locale;

/** What a load does with a table that exists. Every mode creates a missing table. */
public enum Mode {
  /** Refuses it. */
  CREATE,
  /** Adds the rows to it. */
  APPEND,
  /** Exchanges its rows, and keeps its definition. */
  REPLACE,
  /** Updates the rows that have the same key, and adds the others. */
  MERGE,
  /** Keeps each version of a row, with the time from which and until which it was current. */
  SCD2,
  /** Drops it, and creates it anew with the source's columns. */
  RECREATE;

  /** Whether new rows find the stored ones by a key. */
  public boolean isKeyed() {
    return this == MERGE || this == SCD2;
  }

  /** Whether the new rows take the place of old ones. */
  public boolean replaces() {
    return this == REPLACE || this == RECREATE;
  }

  /** The spelling of the command line. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
