package dev.waybill.api;

import java.util.Locale;

/** What a merge does with a stored value that the new row lacks, as a JSON record may. */
public enum Absent {
  /** Keeps it. Only an explicit null clears a value. */
  KEEP,
  /** Clears it, as each row is the whole record. */
  NULL;

  /** The spelling of the command line. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
