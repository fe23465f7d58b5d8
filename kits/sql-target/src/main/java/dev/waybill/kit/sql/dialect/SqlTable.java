package dev.waybill.kit.sql.dialect;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.target.Stage;
import dev.waybill.api.target.StagedTable;
import dev.waybill.api.target.Write;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * One planned table within a {@link DatabaseTransaction}: its names, its DDL and the ways into it.
 */
public interface SqlTable {
  /** The load's transaction, with errors that name this table. */
  SqlSession session();

  /** The name, for SQL. */
  String name();

  /** The name by which the table's rows are read, updated and deleted. */
  default String ownRows() {
    return name();
  }

  /** A column's name, for SQL. */
  String quote(String column);

  /** A text, for SQL. */
  String literal(String text);

  /** Columns' names, for SQL. */
  default String quote(List<String> columns) {
    return columns.stream().map(this::quote).collect(joining(", "));
  }

  /**
   * Offers to write straight into the table, within the transaction. Asked only if the rows are
   * just added. If the request's rows are inspected, {@link StageTable#name} must still hold them
   * alone.
   *
   * @param makeRoom removes the old rows if they are to go. Run it before the first row enters the
   *     table
   * @return null to have the rows staged; never for a table that was created {@link
   *     NewSqlTable.Creation#IN_PLACE}
   */
  @Nullable StageTable writeDirectly(Runnable makeRoom);

  /**
   * Creates a table for the plan's staged columns, in the types that the table has once it is
   * altered. Unless it will be renamed, it has no NOT NULL where the staged rows may lack values.
   */
  StageTable createStage();

  /**
   * For a transaction that {@linkplain DatabaseTransaction#defersWrites defers its writes}: refuses
   * a table that no longer fits its stage.
   */
  default void requireFits(StageTable stage) {}

  /** Removes all rows, and returns how many there were, or {@link Stage#UNKNOWN}. */
  default long deleteAll() {
    return session().execute("DELETE FROM " + ownRows());
  }

  /**
   * Removes the rows that meet a condition, and returns how many there were, or {@link
   * Stage#UNKNOWN}. It keeps other loads from adding such rows until the commit.
   */
  default long deleteWhere(String condition) {
    return session().execute("DELETE FROM %s WHERE %s".formatted(ownRows(), condition));
  }

  /** For {@link TableWork#deletesSome}: the condition that the rows which go meet. */
  default String replacedRows(Write write) {
    return requireNonNull(write.replacedRows(this::quote, this::literal));
  }

  /**
   * Adds the rows of a query, and returns how many the table took.
   *
   * @param columns quoted, with commas between them
   * @param rows how many the query gives
   */
  default long insert(String columns, String query, long rows) {
    return session().execute("INSERT INTO %s (%s) %s".formatted(name(), columns, query));
  }

  /**
   * See {@link StagedTable#holds}.
   *
   * @param rows a stage, or a query of one in parentheses
   */
  boolean holds(String rows, String condition);

  /** A query for 0 or NULL if a condition holds over some rows, and for 1 if not. */
  static String failures(String rows, String condition) {
    // The line break ends a comment that the condition may close with.
    return "SELECT max(broken) FROM (SELECT CASE WHEN (%s\n) THEN 0 ELSE 1 END AS broken FROM %s) checked"
        .formatted(condition, rows);
  }

  /**
   * Does what waits until the table has its rows and its name: a new table's keys, index and
   * comments, or an old one's sequences. Called by the commit.
   */
  default void finish() {}

  /** The refusal for a table that is no longer as it was planned or counted. */
  static LoadException changedMeanwhile(TableName table) {
    return new LoadException(
        ErrorCode.CONFLICT,
        "another writer changed table %s during the load, so nothing was loaded; run it again"
            .formatted(table));
  }

  /** A key that stands in several rows, for a message; null if there is none. */
  default @Nullable String repeatedKey(String rows, List<String> key) {
    List<String> repeated =
        session()
            .first(
                1,
                "SELECT %1$s FROM %2$s GROUP BY %1$s HAVING count(*) > 1"
                    .formatted(quote(key), rows),
                row -> {
                  StringJoiner values = new StringJoiner(", ");
                  for (int column = 1; column <= key.size(); column++) {
                    String value = row.getString(column);
                    values.add(value == null ? "NULL" : Texts.quote(value));
                  }
                  return values.toString();
                });
    return repeated.isEmpty() ? null : repeated.get(0);
  }
}
