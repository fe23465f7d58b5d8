package dev.waybill.testkit;

import dev.waybill.api.TableName;
import dev.waybill.api.type.DataType;
import dev.waybill.sql.DuckDbSql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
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
        ? read(
                "SELECT table_name FROM duckdb_tables() WHERE schema_name <> '_waybill' OR table_name NOT IN ('loads', 'states') ORDER BY 1")
            .stream()
            .map(Objects::requireNonNull)
            .toList()
        : List.of();
  }

  @Override
  public List<@Nullable String> values(TableName table, String column, DataType type) {
    return read(
        "SELECT %s%s::VARCHAR FROM %s.%s ORDER BY id"
            .formatted(
                DuckDbSql.identifier(column),
                type.kind().isNested() ? "::JSON" : "",
                DuckDbSql.identifier(Objects.requireNonNullElse(table.schema(), "main")),
                DuckDbSql.identifier(table.name())));
  }

  @Override
  public List<String> leftovers() {
    return read(
            "SELECT table_name FROM duckdb_tables() WHERE table_name LIKE '%kept%' UNION ALL SELECT table_name FROM _waybill.parts")
        .stream()
        .map(Objects::requireNonNull)
        .toList();
  }

  /** Runs a statement, and returns the first column of its result, if any. */
  public List<@Nullable String> query(String sql) {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + file)) {
      return Judge.rows(connection, sql, row -> row.getString(1));
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** As {@link #query}, for one that changes nothing. It is several times as fast. */
  public List<@Nullable String> read(String sql) {
    try {
      return Judge.query(file, sql);
    } catch (SQLException e) {
      // A file that the test holds open can only be read by the DuckDB that has it.
      return query(sql);
    }
  }
}
