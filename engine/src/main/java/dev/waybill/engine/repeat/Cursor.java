package dev.waybill.engine.repeat;

import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far the loads from one source have got. Values are DuckDB's text, with all their digits.
 *
 * @param value the greatest so far that was not in the future; null until there is one
 * @param floor from where {@code seen} is complete; null for the very start
 * @param seen the rows at or above the floor, and those with no value, that have been appended: a
 *     line each of a hash, a count and the value. Null after a merge, which needs none
 */
public record Cursor(
    String column,
    DataType type,
    @Nullable String value,
    @Nullable String floor,
    @Nullable String seen,
    Notes notes) {
  /**
   * What else the last load knew. Each is empty where the first release stored the cursor.
   *
   * @param database a digest of the database that it read
   * @param folder a digest of the folders of the files that it read
   * @param columns those that a database's rows had
   * @param unfinished null unless transactions were open in the source
   * @param setByHand whether the table may have rows from the value on that {@code seen} lacks
   */
  public record Notes(
      String database,
      String folder,
      List<String> columns,
      @Nullable Unfinished unfinished,
      boolean setByHand) {
    public static final Notes NONE = new Notes("", "", List.of(), null, false);
  }

  /**
   * The name of a cursor that was set before any load, and that the next load takes for its own.
   */
  public static final String UNCLAIMED = "*";

  /** Of no column yet. */
  public static final Cursor BLANK = new Cursor("", DataType.VARCHAR, null, null, "", Notes.NONE);

  /**
   * The same cursor, from which the next load reads at another value.
   *
   * @param start null to read all rows
   */
  public Cursor movedTo(@Nullable String start) {
    return new Cursor(
        column,
        type,
        start,
        start,
        "",
        new Notes(notes.database(), "", notes.columns(), null, true));
  }

  public Cursor of(Column other) {
    return new Cursor(other.name(), other.type(), value, floor, seen, notes);
  }
}
