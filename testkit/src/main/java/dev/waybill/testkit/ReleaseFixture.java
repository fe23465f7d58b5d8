package dev.waybill.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/**
 * What a release stored, copied from {@code testkit/releases} as if it had been made in a test's
 * folder. Only that folder's name is changed, also where the release stored a digest of it.
 */
public final class ReleaseFixture {
  /** The password of the user who owns a restored PostgreSQL database. */
  public static final String PASSWORD = "secret";

  /** When the input files were last changed, as the release saw them. */
  public static final FileTime INPUT_TIME = FileTime.from(Instant.parse("2025-01-01T00:00:00Z"));

  private static final String RELEASE = "f68b8ac";
  private static final String MADE_IN = "/srv/fixture";
  private static final String MADE_BY = "fixture_loader";

  /** A database on the shared server, which belongs to a user without other rights. */
  public record Postgres(PostgresServer.Database database, String user) {
    public String url() {
      return database.url(user, PASSWORD);
    }
  }

  private final Path root;
  private final Map<String, String> replacements = new LinkedHashMap<>();

  /** Copies the fixture of this name into a folder, and the input files into {@code in} there. */
  public ReleaseFixture(String name, Path folder) throws IOException {
    root = folder.toRealPath();
    for (String source :
        List.of("in/parts", "in/changes", "in/tables", "in/formats", "source.duckdb")) {
      move(place -> digest("[" + place + "/" + source + "]"));
    }
    // The name of the cursor over a database's table, and the id of a LakeXpress job's folder.
    move(
        place -> digest("null\0null\0" + place + "/in/source.duckdb\0main\0stock").substring(0, 8));
    move(place -> digest("\n" + place + "/exports/public/orders/"));
    move(place -> place);
    for (Path file : copy(releases().resolve("input"), root.resolve("in"))) {
      Files.setLastModifiedTime(file, INPUT_TIME);
    }
    for (Path file : copy(releases().resolve(RELEASE).resolve(name), root)) {
      relocate(file);
    }
  }

  private void move(UnaryOperator<String> stored) {
    replacements.put(stored.apply(MADE_IN), stored.apply(root.toString()));
  }

  /** The release's digest of a text. */
  public static String digest(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString();
  }

  /** Tests run in their module's folder. */
  private static Path releases() {
    Path folder = Path.of("").toAbsolutePath();
    while (!Files.isDirectory(folder.resolve("testkit/releases"))) {
      folder = requireNonNull(folder.getParent(), "no testkit/releases above the working folder");
    }
    return folder.resolve("testkit/releases");
  }

  private static List<Path> copy(Path from, Path to) throws IOException {
    List<Path> copies = new ArrayList<>();
    for (Path file : filesIn(from)) {
      String name = from.relativize(file).toString();
      Path copy = to.resolve(name.replaceFirst("\\.gz$", ""));
      Files.createDirectories(requireNonNull(copy.getParent()));
      try (InputStream bytes = Files.newInputStream(file)) {
        Files.copy(name.endsWith(".gz") ? new GZIPInputStream(bytes) : bytes, copy);
      }
      copies.add(copy);
    }
    return copies;
  }

  /** The files in a folder and below it, sorted. */
  public static List<Path> filesIn(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.filter(Files::isRegularFile).sorted().toList();
    }
  }

  private void relocate(Path file) throws IOException {
    String name = file.toString();
    if (name.endsWith(".duckdb")) {
      relocateRows(
          "jdbc:duckdb:" + file,
          "SELECT concat(schema_name, '.', table_name, ' \"', column_name, '\"') FROM duckdb_columns() WHERE data_type = 'VARCHAR' AND table_oid IN (SELECT table_oid FROM duckdb_tables() WHERE estimated_size > 0)");
    } else if (name.endsWith(".sqlite")) {
      relocateRows(
          "jdbc:sqlite:" + file,
          "SELECT t.name || ' \"' || c.name || '\"' FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'");
    } else if (name.matches(".*(\\.json|\\.sql|/heading)")) {
      String text = Files.readString(file);
      for (Map.Entry<String, String> replacement : replacements.entrySet()) {
        text = text.replace(replacement.getKey(), replacement.getValue());
      }
      Files.writeString(file, text);
    }
  }

  /**
   * @param columns selects a table and one of its columns, with a space between them
   */
  private void relocateRows(String url, String columns) {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      for (String found : query(statement, columns)) {
        String[] names = found.split(" ", 2);
        String moved = names[1];
        for (Map.Entry<String, String> replacement : replacements.entrySet()) {
          moved =
              "replace(%s, '%s', '%s')"
                  .formatted(moved, replacement.getKey(), replacement.getValue());
        }
        statement.execute(
            "UPDATE %s SET %s = %s WHERE CAST(%2$s AS TEXT) <> %3$s"
                .formatted(names[0], names[1], moved));
      }
      connection.commit();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  public Path path(String name) {
    return root.resolve(name);
  }

  /** Restores the fixture's dump, with its owners, grants and policies. */
  public Postgres postgresql() throws IOException {
    PostgresServer.Database database = PostgresServer.shared().newDatabase();
    String user = PostgresServer.shared().newUser(PASSWORD);
    database.execute("ALTER DATABASE %s OWNER TO %s".formatted(database.name(), user));
    database.execute(Files.readString(path("postgresql.sql")).replace(MADE_BY, user));
    return new Postgres(database, user);
  }

  /** Restores the fixture's dump into a database of the same name, which its cursors hold. */
  public MariaDbServer.Database mariadb() throws IOException {
    int port = MariaDbServer.shared().port();
    new MariaDbServer.Database(port, "mysql")
        .execute("DROP DATABASE IF EXISTS fixture; CREATE DATABASE fixture CHARACTER SET utf8mb4");
    MariaDbServer.Database database = new MariaDbServer.Database(port, "fixture");
    database.execute(Files.readString(path("mariadb.sql")));
    return database;
  }

  /** Runs a statement over plain JDBC, and returns the first column of its result, if any. */
  public static List<String> query(String url, String sql) {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      return query(statement, sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static List<String> query(Statement statement, String sql) throws SQLException {
    List<String> values = new ArrayList<>();
    if (statement.execute(sql)) {
      try (ResultSet result = statement.getResultSet()) {
        while (result.next()) {
          values.add(String.valueOf(result.getString(1)));
        }
      }
    }
    return values;
  }
}
