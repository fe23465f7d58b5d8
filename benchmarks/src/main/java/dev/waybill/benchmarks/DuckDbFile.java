package dev.waybill.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** A DuckDB file that a job fills. */
record DuckDbFile(Path path) {
  void delete() throws IOException {
    Files.deleteIfExists(path);
    Files.deleteIfExists(Path.of(path + ".wal"));
  }

  Measurement timeJdbc(String sql) throws Exception {
    return PlainJdbc.time("jdbc:duckdb:" + path, sql);
  }

  /** The one value of a query. */
  String value(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + path);
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      return result.next() ? result.getString(1) : "";
    }
  }
}
