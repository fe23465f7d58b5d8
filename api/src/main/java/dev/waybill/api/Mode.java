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
  MERGE;

  /** The spelling of the command line. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
