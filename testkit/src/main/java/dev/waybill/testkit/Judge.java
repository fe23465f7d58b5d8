package dev.waybill.testkit;

import dev.waybill.sql.DuckDbSql;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** One DuckDB in memory, with which all tests read results. Starting one for each query is slow. */
public final class Judge {
  private static @Nullable DuckDBConnection instance;

  private Judge() {}

  /** Runs a statement, and returns the first column of its result, if any. */
  public static List<@Nullable String> query(String sql) {
    return rows(sql, row -> row.getString(1));
  }

  static <T extends @Nullable Object> List<T> rows(String sql, TestRows.RowReader<T> reader) {
    try (Connection connection = connect()) {
      return rows(connection, sql, reader);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  static <T extends @Nullable Object> List<T> rows(
      Connection connection, String sql, TestRows.RowReader<T> reader) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("SET TimeZone = 'UTC'");
      List<T> rows = new ArrayList<>();
      if (statement.execute(sql)) {
        ResultSet result = statement.getResultSet();
        while (result.next()) {
          rows.add(reader.read(result));
        }
      }
      return rows;
    }
  }

  /** The first column of a query's result in a DuckDB file that nothing else has open. */
  static synchronized List<@Nullable String> query(Path file, String sql) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute(
          "ATTACH %s AS judged (READ_ONLY, TYPE duckdb)"
              .formatted(DuckDbSql.literal(file.toString())));
      try {
        statement.execute("USE judged");
        return rows(connection, sql, row -> row.getString(1));
      } finally {
        statement.execute("USE memory; DETACH judged");
      }
    }
  }

  private static synchronized Connection connect() throws SQLException {
    if (instance == null) {
      Properties settings = new Properties();
      // Tests rewrite a file faster than its time of change can tell.
      settings.setProperty("enable_external_file_cache", "false");
      instance =
          DriverManager.getConnection("jdbc:duckdb:", settings).unwrap(DuckDBConnection.class);
    }
    return instance.duplicate();
  }
}
