package dev.waybill.testkit;

import dev.waybill.sql.DuckDbSql;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A source that runs no SQL itself, such as a lake. The test's SQL runs in a DuckDB file, whose new
 * tables, views and rows are copied to the source each time that its location is asked for.
 */
public abstract class MirroredSource extends DuckDbTestSource {
  /**
   * A column of a table or a view.
   *
   * @param type as DuckDB names it
   */
  public record Field(String name, String type, boolean required) {}

  private final Path folder;
  private final Map<String, Long> copiedRows = new HashMap<>();

  /** Keeps the DuckDB file and the rows on their way in a folder. */
  protected MirroredSource(Path folder) {
    this.folder = folder;
  }

  /** What to give to {@code waybill load}, once all is copied. */
  protected abstract String address();

  protected abstract void createTable(String name, List<Field> fields);

  protected abstract void createView(String name, List<Field> fields, String query);

  protected abstract void append(String table, TestRows rows);

  @Override
  public final Connection connect() throws SQLException {
    return DriverManager.getConnection("jdbc:duckdb:" + folder.resolve("model.duckdb"));
  }

  @Override
  public final boolean takesConcurrentWrites() {
    return false;
  }

  @Override
  public final boolean hasKeys() {
    return false;
  }

  @Override
  public final String location() {
    try (Connection model = connect()) {
      for (String table :
          Judge.rows(model, "SELECT table_name FROM duckdb_tables()", row -> row.getString(1))) {
        if (copiedRows.putIfAbsent(table, 0L) == null) {
          createTable(table, fields(model, table));
        }
        copyNewRows(model, table);
      }
      for (Map.Entry<String, String> view :
          Judge.rows(
              model,
              "SELECT view_name, sql FROM duckdb_views() WHERE NOT internal",
              row -> Map.entry(row.getString(1), row.getString(2)))) {
        if (copiedRows.putIfAbsent(view.getKey(), 0L) == null) {
          createView(
              view.getKey(),
              fields(model, view.getKey()),
              view.getValue().replaceFirst("(?s).*? AS (.*);\\s*", "$1"));
        }
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    return address();
  }

  private List<Field> fields(Connection model, String name) throws SQLException {
    return Judge.rows(
        model,
        "DESCRIBE " + quote(name),
        row -> new Field(row.getString(1), row.getString(2), row.getString(3).equals("NO")));
  }

  private void copyNewRows(Connection model, String table) throws SQLException {
    String file = DuckDbSql.fileLiteral(folder.resolve("new.parquet"));
    try (Statement statement = model.createStatement()) {
      long rows =
          statement.executeLargeUpdate(
              "COPY (FROM %s OFFSET %s) TO %s"
                  .formatted(quote(table), copiedRows.get(table), file));
      if (rows > 0) {
        append(table, new TestRows("FROM " + file));
        copiedRows.merge(table, rows, Long::sum);
      }
    }
  }
}
