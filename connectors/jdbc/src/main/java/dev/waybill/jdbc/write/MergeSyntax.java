package dev.waybill.jdbc.write;

import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.type.JdbcColumn;
import dev.waybill.kit.sql.dialect.MergeDialect;
import java.sql.SQLException;
import java.util.Map;

/**
 * How a database compares values, and updates a table from another. The defaults are standard SQL.
 * Values are given as SQL.
 */
public interface MergeSyntax {
  MergeSyntax STANDARD = new MergeSyntax() {};

  /** Whether a column can be a merge's key. */
  default boolean canJoin(JdbcColumn column) {
    return !column.isLargeObject();
  }

  /** A condition that a key column takes two values for equal. It can use an index. */
  default String equal(String stored, String staged) {
    return stored + " = " + staged;
  }

  /** Whether {@link #equal} and {@link #same} are true of two NULLs. */
  default boolean matchesNulls() {
    return false;
  }

  /** A condition that two values are the very same. */
  default String same(JdbcColumn column, String stored, String staged) {
    return equal(stored, staged);
  }

  /** Whether {@link #same} tells all texts apart, whatever the column's collation. */
  default boolean ignoresCollations() {
    return false;
  }

  /**
   * Whether the columns' collations decide which keys are equal. Where text ignores letter case by
   * default, only a unique key shows that this is meant: without one, the table may hold {@code a}
   * and {@code A} as two things.
   */
  default boolean collatesKey(JdbcSession session, JdbcTable table) throws SQLException {
    return table.looksUpByPrimaryKey();
  }

  /** A value in a form that sorts as Waybill's cursors do. */
  default String sortable(JdbcColumn column, String value) {
    return value;
  }

  default String characterAt(String text, int position) {
    return "SUBSTRING(%s FROM %s FOR 1)".formatted(text, position);
  }

  /** What follows FROM to give a stage's key columns in the table's collations. */
  default String inKeyCollations(JdbcSession session, JdbcTable table, String stage)
      throws SQLException {
    return stage;
  }

  /** See {@link MergeDialect#update}. */
  default String update(
      String table, String alias, String other, String on, Map<String, String> values) {
    String joined = "FROM %s WHERE %s".formatted(other, on);
    // A subquery must give one row, and a constant may be set where several rows are joined.
    String assignments =
        values.values().stream().allMatch(value -> value.matches("\\d+"))
            ? MergeDialect.assignments(values)
            : "(%s) = (SELECT %s %s)"
                .formatted(
                    String.join(", ", values.keySet()), String.join(", ", values.values()), joined);
    return "UPDATE %s %s SET %s WHERE EXISTS (SELECT 1 %s)"
        .formatted(table, alias, assignments, joined);
  }

  /** See {@link MergeDialect#delete}. */
  default String delete(String table, String alias, String other, String on) {
    return "DELETE FROM %s %s WHERE EXISTS (SELECT 1 FROM %s WHERE %s)"
        .formatted(table, alias, other, on);
  }

  /** A true condition that has replicas get a statement's rows, and not the statement. */
  default String loggedAsRows() {
    return "1 = 1";
  }
}
