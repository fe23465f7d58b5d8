package dev.waybill.jdbc.mysql;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;

import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.type.JdbcColumn;
import dev.waybill.jdbc.write.JdbcTable;
import dev.waybill.jdbc.write.MergeSyntax;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** MySQL's comparisons, and its UPDATE of a join. */
final class MySqlMerges implements MergeSyntax {
  @Override
  public boolean canJoin(JdbcColumn column) {
    return true;
  }

  @Override
  public String equal(String stored, String staged) {
    return stored + " <=> " + staged;
  }

  @Override
  public boolean matchesNulls() {
    return true;
  }

  /** The bytes alone would not do: those of a FLOAT are six digits of text. */
  @Override
  public String same(JdbcColumn column, String stored, String staged) {
    return "%1$s <=> %2$s AND CAST(%1$s AS BINARY) <=> CAST(%2$s AS BINARY)"
        .formatted(stored, staged);
  }

  @Override
  public boolean ignoresCollations() {
    return true;
  }

  @Override
  public boolean collatesKey(JdbcSession session, JdbcTable table) throws SQLException {
    if (table.looksUpByPrimaryKey()) {
      return true;
    }
    List<String> key = table.work().lookupKey();
    if (key.stream().noneMatch(column -> table.column(column).holdsText())) {
      return false;
    }
    return session
        .query(
            "SELECT index_name, column_name FROM information_schema.statistics WHERE table_schema = coalesce(nullif(?, ''), database()) AND table_name = ? AND non_unique = 0",
            row -> Map.entry(row.getString(1), requireNonNullElse(row.getString(2), "")),
            requireNonNullElse(table.name().schema(), ""),
            table.name().name())
        .stream()
        .collect(groupingBy(Map.Entry::getKey, mapping(Map.Entry::getValue, toSet())))
        .containsValue(Set.copyOf(key));
  }

  @Override
  public String sortable(JdbcColumn column, String value) {
    return column.holdsText()
        ? "CAST(CONVERT(%s USING utf8mb4) AS BINARY)".formatted(value)
        : value;
  }

  @Override
  public String update(
      String table, String alias, String other, String on, Map<String, String> values) {
    String assignments =
        values.entrySet().stream()
            .map(value -> alias + "." + value.getKey() + " = " + value.getValue())
            .collect(joining(", "));
    return "UPDATE %s AS %s JOIN %s ON %s SET %s WHERE %s"
        .formatted(table, alias, other, on, assignments, MySql.LOGGED_AS_ROWS);
  }

  @Override
  public String delete(String table, String alias, String other, String on) {
    return "DELETE %2$s FROM %1$s AS %2$s JOIN %3$s ON %4$s WHERE %5$s"
        .formatted(table, alias, other, on, loggedAsRows());
  }

  @Override
  public String loggedAsRows() {
    return MySql.LOGGED_AS_ROWS;
  }
}
