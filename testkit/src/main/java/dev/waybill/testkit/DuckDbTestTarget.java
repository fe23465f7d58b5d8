package dev.waybill.testkit;

import dev.waybill.api.TableName;
import dev.waybill.api.type.DataType;
import dev.waybill.sql.DuckDbSql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A DuckDB file, read through plain JDBC. */
public final class DuckDbTestTarget implements TestTarget {
  private final Path file;

  public DuckDbTestTarget(Path file) {
    this.file = file;
  }

  @Override
  public String location() {
    return file.toString();
  }

  @Override
  public void execute(String sql) {
    query(sql);
  }

  @Override
  public List<String> tables() {
    return Files.exists(file)
        ? query(
                "SELECT table_name FROM duckdb_tables() WHERE schema_name <> '_waybill' OR table_name NOT IN ('loads', 'states') ORDER BY 1")
            .stream()
            .map(Objects::requireNonNull)
            .toList()
        : List.of();
  }

  @Override
  public List<@Nullable String> values(TableName table, String column, DataType type) {
    return query(
        "SELECT %s%s::VARCHAR FROM %s.%s ORDER BY id"
            .formatted(
                DuckDbSql.identifier(column),
                type.kind().isNested() ? "::JSON" : "",
                DuckDbSql.identifier(Objects.requireNonNullElse(table.schema(), "main")),
                DuckDbSql.identifier(table.name())));
  }

  /** Runs a statement, and returns the first column of its result, if any. */
  public List<@Nullable String> query(String sql) {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + file);
        Statement statement = connection.createStatement()) {
      statement.execute("SET TimeZone = 'UTC'");
      List<@Nullable String> values = new ArrayList<>();
      if (statement.execute(sql)) {
        ResultSet result = statement.getResultSet();
        while (result.next()) {
          values.add(result.getString(1));
        }
      }
      return values;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
