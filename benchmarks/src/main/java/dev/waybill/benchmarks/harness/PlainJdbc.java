package dev.waybill.benchmarks.harness;

import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
  public static Measurement time(String url, String sql) throws Exception {
    return Measurement.of(java(List.of(), List.of(), PlainJdbc.class, url, sql));
  }

  /** The command that runs a class of the benchmarks, with DuckDB's jar as its makers ship it. */
  public static List<String> java(
      List<String> options, List<Path> moreJars, Class<?> main, String... arguments)
      throws URISyntaxException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(options);
    command.add("-cp");
    command.add(
        Stream.concat(Stream.of(origin(main), origin(DuckDBDriver.class)), moreJars.stream())
            .map(Path::toString)
            .collect(Collectors.joining(File.pathSeparator)));
    command.add(main.getName());
    command.addAll(List.of(arguments));
    return command;
  }

  private static Path origin(Class<?> type) throws URISyntaxException {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }
}
