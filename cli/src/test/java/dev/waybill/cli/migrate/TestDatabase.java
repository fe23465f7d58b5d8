package dev.waybill.cli.migrate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.waybill.cli.testkit.Outcome;
import dev.waybill.testkit.PostgresServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** A database as an application has it, over plain JDBC. */
record TestDatabase(String location, Opener opener) {
  interface Opener {
    Connection open() throws SQLException;
  }

  static TestDatabase of(PostgresServer.Database database) {
    return new TestDatabase(database.url(), database::connect);
  }

  static String script(String name) {
    try (InputStream text = TestDatabase.class.getResourceAsStream(name + ".sql")) {
      return new String(requireNonNull(text).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs one statement, or several with semicolons between them. */
  TestDatabase with(String sql) {
    try (Connection connection = opener.open();
        Statement statement = connection.createStatement()) {
      if (location.startsWith("sqlite:")) {
        // Only this call runs more than the first.
        statement.executeUpdate(sql);
      } else {
        statement.execute(sql);
      }
      return this;
    } catch (SQLException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  List<String> rows(String sql) {
    try (Connection connection = opener.open()) {
      return rows(connection, sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  /** A query's rows, with {@code |} between values. */
  static List<String> rows(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        StringJoiner values = new StringJoiner("|");
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          values.add(result.getString(i));
        }
        rows.add(values.toString());
      }
      return rows;
    }
  }

  /** The tables and views that are not the system's or Waybill's own history. */
  List<String> tables() {
    String sql =
        location.startsWith("sqlite:")
            ? "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite%'"
            : "SELECT table_name FROM information_schema.tables WHERE table_schema "
                + (location.startsWith("mariadb:")
                    ? "= database()"
                    : "NOT IN ('_waybill', 'pg_catalog', 'information_schema')");
    return rows(sql).stream()
        .filter(name -> !name.matches("_?waybill_(loads|states)"))
        .sorted()
        .toList();
  }

  Outcome migrateTo(TestDatabase target, Object... options) {
    return run("migrate", target, options);
  }

  Outcome run(String command, TestDatabase target, Object... options) {
    return Outcome.of(
        Stream.concat(Stream.of(command, location, "--to", target.location), Stream.of(options))
            .toArray());
  }

  /** What a waybill in JSON has left behind, each as its kind and its name. */
  static List<String> leftBehind(Outcome outcome) throws IOException {
    return outcome
        .succeeded()
        .json()
        .required("left_behind")
        .valueStream()
        .map(object -> object.get("kind").asText() + " " + object.get("name").asText())
        .toList();
  }
}
