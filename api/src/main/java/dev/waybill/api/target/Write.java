package dev.waybill.api.target;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.AddedColumns;
import dev.waybill.api.Deletes;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.source.ReadRequest;
import java.io.Serializable;
import java.util.List;
import java.util.function.UnaryOperator;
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

  /** Drops a table, and creates another of its name. The request has no existing table. */
  record Recreate(ExistingTable old) implements Write {}

  /**
   * Exchanges the rows that meet a condition in the target's dialect. A staged row that does not
   * meet it is refused, also in a new table.
   */
  record ReplaceRange(String condition) implements Write {
    /** Adds the remedy to the failure of a statement with the condition, if that is its cause. */
    public LoadException explain(LoadException failure) {
      return failure.code() == ErrorCode.INVALID_SQL
          ? new LoadException(
              failure.code(),
              "--replace-where %s: %s; write it in the target's SQL, over the loaded columns"
                  .formatted(Texts.quote(condition), failure.getMessage()),
              failure)
          : failure;
    }

    /** The refusal for so many staged rows. */
    public LoadException outside(TableName table, long rows) {
      return new LoadException(
          ErrorCode.OUTSIDE_RANGE,
          "%s for table %s %s outside --replace-where %s, so nothing was loaded; widen the condition, or leave such rows out with --where"
              .formatted(
                  Texts.count(rows, "row"),
                  table,
                  rows == 1 ? "is" : "are",
                  Texts.quote(condition)));
    }
  }

  /**
   * Deletes the rows that came from some files, and adds the staged ones.
   *
   * @param column the one that holds each row's file
   */
  record ReplaceFiles(String column, List<String> files) implements Write {}

  /**
   * Compares each staged row with the stored ones that have its key, and adds those that have none.
   *
   * <ul>
   *   <li>No two staged rows have the very same key. Those that only the table takes for equal, as
   *       by a collation, are refused with {@code DUPLICATE_KEY}.
   *   <li>A NULL in a key equals a NULL.
   *   <li>A row has changed if any value is not the very same: {@code -0.0} is not {@code 0.0}.
   *   <li>Columns that the load lacks keep their values.
   *   <li>A staged delete comes first, so another staged row may have its key.
   *   <li>A table that the merge creates gets an index on the key, where the system has any use for
   *       one.
   * </ul>
   *
   * @param latestBy null, or a column whose greater value wins: a stored row with a greater one
   *     stays, and the staged row counts as unchanged. NULL is less than any value
   * @param marksAbsent whether staged rows may lack values
   * @param deletes what a staged delete does; {@link Deletes#KEEP} if there are none. One that is
   *     soft has its time in {@link AddedColumns#DELETED_AT}
   */
  record Merge(
      List<String> key,
      @Nullable String latestBy,
      boolean marksAbsent,
      OnChange onChange,
      Deletes deletes)
      implements Write {
    /**
     * A staged column of text that is not stored, if the merge {@link #hasMarks}. It is NULL for a
     * whole row. Otherwise it has a character for each of the table plan's columns: {@code 1} where
     * the row lacks the value, so that a stored one is kept, and {@code 0} elsewhere. A delete
     * lacks all but its key and its time, and has {@link #DELETE} after those characters.
     */
    public static final String ABSENT = ReadRequest.ABSENT_MARKS.name();

    public static final String DELETE = "D";

    /** What becomes of a stored row that has changed. */
    public enum OnChange {
      UPDATE,
      /** It stays, and the staged row counts as unchanged. */
      IGNORE,
      /**
       * It is closed, and the staged row added as its next version. Only the stored rows without a
       * {@link AddedColumns#VALID_TO} count, and they get the staged row's {@link
       * AddedColumns#VALID_FROM} as that. A delete closes a row too.
       */
      ADD_VERSION
    }

    public boolean hasDeletes() {
      return deletes != Deletes.KEEP;
    }

    /** Whether the staged rows end with {@link #ABSENT}. */
    public boolean hasMarks() {
      return marksAbsent || hasDeletes();
    }

    public boolean addsVersions() {
      return onChange == OnChange.ADD_VERSION;
    }

    /** Whether a column's values can make a row a changed one. */
    public boolean compares(String column) {
      return switch (onChange) {
        case UPDATE -> true;
        case IGNORE -> false;
        case ADD_VERSION ->
            !column.equalsIgnoreCase(AddedColumns.VALID_FROM)
                && !column.equalsIgnoreCase(AddedColumns.VALID_TO);
      };
    }

    /** The column that a delete sets, and that is NULL until then; null if the row goes. */
    public @Nullable String endColumn() {
      return addsVersions()
          ? AddedColumns.VALID_TO
          : deletes == Deletes.SOFT ? AddedColumns.DELETED_AT : null;
    }

    /** The staged column that has the value for the {@link #endColumn}. */
    public String timeColumn() {
      return addsVersions() ? AddedColumns.VALID_FROM : AddedColumns.DELETED_AT;
    }
  }

  /** The condition that the replaced rows meet, in a dialect; null unless just some are. */
  default @Nullable String replacedRows(
      UnaryOperator<String> identifier, UnaryOperator<String> literal) {
    if (this instanceof ReplaceFiles files) {
      return files.files().stream()
          .map(literal)
          .collect(joining(", ", identifier.apply(files.column()) + " IN (", ")"));
    }
    // The line break ends a comment that the condition may close with.
    return this instanceof ReplaceRange range ? "(" + range.condition() + "\n)" : null;
  }

  /** The mode by which a user asks for this write. */
  default Mode mode() {
    if (this instanceof Create) {
      return Mode.CREATE;
    }
    if (this instanceof Append || this instanceof ReplaceFiles) {
      return Mode.APPEND;
    }
    if (this instanceof Merge merge) {
      return merge.addsVersions() ? Mode.SCD2 : Mode.MERGE;
    }
    return this instanceof Recreate ? Mode.RECREATE : Mode.REPLACE;
  }
}
