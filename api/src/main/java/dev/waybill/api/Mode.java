package dev.waybill.api;

import java.util.Locale;

/** What a load does with a table that exists. Every mode creates a missing table. */
public enum Mode {
  /** Refuses it. */
  CREATE,
  /** Adds the rows to it. */
  APPEND,
  /** Exchanges its rows, and keeps its definition. */
  REPLACE;

  /** The spelling of the command line. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
