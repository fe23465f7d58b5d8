package dev.waybill.benchmarks.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.StringJoiner;

/** A DuckDB file that a job fills. */
public record DuckDbFile(Path path) {
  /** No file, for queries over other files. */
  public static final DuckDbFile IN_MEMORY = new DuckDbFile(Path.of(""));

  public void delete() throws IOException {
    Files.deleteIfExists(path);
    Files.deleteIfExists(Path.of(path + ".wal"));
  }

  public Measurement timeJdbc(String sql) throws Exception {
    return PlainJdbc.time(url(), sql);
  }

  /** The one row of a query, with spaces between its values. */
  public String value(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url());
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      StringJoiner row = new StringJoiner(" ");
      int columns = result.next() ? result.getMetaData().getColumnCount() : 0;
      for (int column = 1; column <= columns; column++) {
        row.add(result.getString(column));
      }
      return row.toString();
    }
  }

  /** Runs statements in this process, to prepare a trial. */
  public void execute(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url());
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private String url() {
    return "jdbc:duckdb:" + path;
  }
}
