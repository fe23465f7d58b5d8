package dev.waybill.api.source;

import dev.waybill.api.LoadContext;

/** Rows that the calling program holds or makes. The engine never closes what they come from. */
public interface CallerRows {
  /** For messages, such as {@code the result set}. */
  String description();

  /** Whether reading leaves the rows in place. If not, the engine reads them once at most. */
  default boolean isRepeatable() {
    return false;
  }

  /** Finds the columns, and reads no row. */
  RowPass open(LoadContext context);
}
