package dev.waybill.benchmarks;

import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.duckdb.DuckDBDriver;

/** The DuckDB baseline: a JVM that opens a database with default settings and runs some SQL. */
public final class PlainJdbc {
  private PlainJdbc() {}

  /** Takes a JDBC URL and the SQL. */
  public static void main(String[] arguments) throws SQLException {
    try (Connection connection = DriverManager.getConnection(arguments[0]);
        Statement statement = connection.createStatement()) {
      statement.execute(arguments[1]);
    }
  }

  /** Times this class in a JVM of its own, which has only DuckDB on its class path. */
  static Measurement time(String url, String sql) throws Exception {
    return Measurement.of(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-cp",
            origin(PlainJdbc.class) + File.pathSeparator + origin(DuckDBDriver.class),
            PlainJdbc.class.getName(),
            url,
            sql));
  }

  private static Path origin(Class<?> type) throws URISyntaxException {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }
}
