package dev.waybill.testkit;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A source that a test fills by SQL. */
public interface SqlTestSource extends TestSource {
  /** What to give to {@code waybill load}. */
  String location();

  /** Opens a connection that may write and commits each statement. The caller closes it. */
  Connection connect() throws SQLException;

  /** A name as this database quotes it. */
  default String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /** Whether another connection can write to the database while it is being read. */
  default boolean takesConcurrentWrites() {
    return true;
  }

  /** Whether its tables keep the primary keys that they are created with. */
  default boolean hasKeys() {
    return true;
  }

  @Override
  default String location(String table) {
    return location();
  }

  /** The one type that all dialects spell alike. A connector tests its others in its own SQL. */
  @Override
  default List<EdgeValues> edgeValues() {
    return EdgeValues.ofTypes("INTEGER");
  }

  @Override
  default void create(String table, TestRows rows) {
    executeAll(
        rows.columns().entrySet().stream()
            .map(
                column ->
                    quote(column.getKey())
                        + " "
                        + column.getValue().replace("VARCHAR", "VARCHAR(20)"))
            .collect(joining(", ", "CREATE TABLE " + quote(table) + " (", ")")));
  }

  @Override
  default void fill(String table, TestRows rows) {
    List<List<@Nullable Object>> values = rows.values();
    insert(
        quote(table),
        values.size(),
        row ->
            values.get(row - 1).stream()
                .map(
                    value ->
                        value instanceof String text ? "'" + text + "'" : String.valueOf(value))
                .collect(joining(", ")));
  }

  /** Runs statements on one connection. */
  default void executeAll(String... statements) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Inserts rows numbered from 1, each given as the text between its parentheses. */
  default void insert(String table, int rows, IntFunction<String> row) {
    int perStatement = 1000;
    executeAll(
        IntStream.iterate(1, first -> first <= rows, first -> first + perStatement)
            .mapToObj(
                first ->
                    IntStream.range(first, Math.min(first + perStatement, rows + 1))
                        .mapToObj(row)
                        .collect(joining("), (", "INSERT INTO " + table + " VALUES (", ")")))
            .toArray(String[]::new));
  }
}
