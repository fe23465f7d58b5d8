package dev.waybill.jdbc.read;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table or a query, and the SQL that reads a split of it. A line break follows each of the user's
 * texts, which may end in a comment.
 *
 * @param text the table as a FROM clause has it, or the query
 * @param table null for a query
 * @param condition what each row must meet, besides the user's condition
 * @param parts conditions that each choose some of the rows, to be read in turn; null for all rows
 */
record JdbcRelation(
    String description,
    String text,
    @Nullable JdbcListedTable table,
    List<ListedColumn> columns,
    @Nullable String condition,
    @Nullable List<String> parts) {
  JdbcRelation(
      String description,
      String text,
      @Nullable JdbcListedTable table,
      List<ListedColumn> columns,
      @Nullable String condition) {
    this(description, text, table, columns, condition, null);
  }

  JdbcRelation inParts(List<String> some) {
    return new JdbcRelation(description, text, table, columns, condition, some);
  }

  static JdbcRelation ofQuery(String query, String description) {
    String text = query.strip();
    while (text.endsWith(";")) {
      text = text.substring(0, text.length() - 1).strip();
    }
    return new JdbcRelation(description, text, null, List.of(), null);
  }

  JdbcRelation where(String some) {
    return new JdbcRelation(description, text, table, columns, some);
  }

  /** The same rows with only some columns, if the table has each of them under that name. */
  JdbcRelation withColumns(List<String> names) {
    List<ListedColumn> some =
        columns.stream().filter(column -> names.contains(column.name())).toList();
    return some.size() < names.size()
        ? this
        : new JdbcRelation(description, text, table, some, condition, parts);
  }

  /** A query that nothing is added to stays as it is, and so keeps its order. */
  String select(@Nullable String list, List<String> conditions) {
    if (table == null && list == null && conditions.isEmpty()) {
      return text;
    }
    return "SELECT %s\nFROM %s%s"
        .formatted(
            requireNonNullElse(list, "*"),
            table == null ? "(" + text + "\n) q" : text,
            conditions.isEmpty()
                ? ""
                : conditions.stream().collect(joining("\n) AND (", " WHERE (", "\n)")));
  }

  List<String> primaryKey() {
    return columns.stream()
        .filter(column -> column.keyPosition() > 0)
        .sorted(Comparator.comparingInt(ListedColumn::keyPosition))
        .map(ListedColumn::name)
        .toList();
  }
}
