package dev.waybill.jdbc.mysql;

import static java.util.stream.Collectors.joining;

import dev.waybill.jdbc.type.JdbcColumn;
import dev.waybill.jdbc.write.MergeSyntax;
import java.util.Map;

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
}
