package dev.waybill.api.options;

import org.jspecify.annotations.Nullable;

/**
 * The values of a cursor that one append reads, for a caller that keeps track of them itself. The
 * load stores no cursor: it leaves out the rows that the table has already. As with any cursor,
 * rows where the column is NULL are read too.
 *
 * @param from the least value, as text of the column's type; null for no limit
 * @param to the greatest value; null for no limit
 */
public record CursorRange(@Nullable String from, @Nullable String to, Boundary boundary) {
  /** Which of the rows whose value is exactly {@code from} are loaded. */
  public enum Boundary {
    /** Those that the table lacks. */
    MISSING,
    /** All, even if the table has them. */
    ALL,
    NONE
  }
}
