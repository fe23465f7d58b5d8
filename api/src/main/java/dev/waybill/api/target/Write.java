package dev.waybill.api.target;

import dev.waybill.api.Mode;
import dev.waybill.api.source.ReadRequest;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a load does to a table's rows. The engine has checked its preconditions. Whatever the write,
 * a table that does not exist is created first.
 */
public sealed interface Write extends Serializable {
  /** Fills a table that did not exist. */
  record Create() implements Write {}

  /** Adds the rows. */
  record Append() implements Write {}

  /**
   * Exchanges all rows.
   *
   * @param truncate whether it may take the faster way that concurrent readers can notice
   */
  record Overwrite(boolean truncate) implements Write {}

  /**
   * Updates the rows that have a staged row's key, and adds the others.
   *
   * <ul>
   *   <li>No two staged rows have the very same key. Those that only the table takes for equal, as
   *       by a collation, are refused with {@code DUPLICATE_KEY}.
   *   <li>A NULL in a key equals a NULL.
   *   <li>A row is written if any value is not the very same: {@code -0.0} is not {@code 0.0}.
   *   <li>Columns that the load lacks keep their values.
   *   <li>A table that the merge creates gets an index on the key, where the system has any use for
   *       one.
   * </ul>
   *
   * @param latestBy null, or a column whose greater value wins: a stored row with a greater one
   *     stays, and the staged row counts as unchanged. NULL is less than any value
   * @param marksAbsent whether the staged rows end with {@link #ABSENT}
   */
  record Merge(List<String> key, @Nullable String latestBy, boolean marksAbsent) implements Write {
    /**
     * A staged column of text that is not stored. It is NULL for a whole row. Otherwise it has a
     * character for each of the table plan's columns: {@code 1} where the row lacks the value, so
     * that a stored one is kept, and {@code 0} elsewhere.
     */
    public static final String ABSENT = ReadRequest.ABSENT_MARKS.name();
  }

  /** The mode by which a user asks for this write. */
  default Mode mode() {
    if (this instanceof Create) {
      return Mode.CREATE;
    }
    if (this instanceof Append) {
      return Mode.APPEND;
    }
    return this instanceof Overwrite ? Mode.REPLACE : Mode.MERGE;
  }
}
