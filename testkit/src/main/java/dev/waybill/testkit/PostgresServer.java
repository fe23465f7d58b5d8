package dev.waybill.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.run.ScratchSpace;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A PostgreSQL server on the loopback interface, started on first use and stopped when the JVM
 * exits. The superuser {@code postgres} needs no password; every other user needs one (SCRAM).
 *
 * <p>To test another version, give Maven {@code -Dpostgres.version=14.25.0}.
 */
public final class PostgresServer implements AutoCloseable {
  private static final String HOST = "127.0.0.1";
  private static final String SUPERUSER = "postgres";
  private static final Map<String, String> LOGICAL =
      Map.of("wal_level", "logical", "max_replication_slots", "30", "wal_writer_delay", "10ms");
  private static final String WITH_PASSWORDS = "host all all " + HOST + "/32 scram-sha-256";
  private static @Nullable PostgresServer shared;
  private static @Nullable PostgresServer logical;
  private static @Nullable PostgresServer installed;

  private final AtomicInteger names = new AtomicInteger();
  private final EmbeddedPostgres.Builder builder;
  private final Path data;
  private final int port;
  private volatile EmbeddedPostgres process;

  private PostgresServer(EmbeddedPostgres.Builder builder, Path data) throws IOException {
    this.builder = builder.setDataDirectory(data).setCleanDataDirectory(false);
    this.data = data;
    process = builder.start();
    port = process.getPort();
  }

  /** A second shared server, whose log can be decoded. */
  public static synchronized PostgresServer logical() {
    if (logical == null) {
      logical = start(LOGICAL, WITH_PASSWORDS);
    }
    return logical;
  }

  /** A third, like {@link #logical}, of the version that is installed with its pg_dump. */
  public static synchronized PostgresServer installed() {
    if (installed == null) {
      installed =
          start(
              EmbeddedPostgres.builder().setPgBinaryResolver(InstalledPostgres.find()),
              LOGICAL,
              WITH_PASSWORDS);
    }
    return installed;
  }

  public static synchronized PostgresServer shared() {
    if (shared == null) {
      shared = start(Map.of(), WITH_PASSWORDS);
    }
    return shared;
  }

  /**
   * Starts another server, which the caller may close.
   *
   * @param access the lines of {@code pg_hba.conf} after the one that trusts the superuser
   */
  public static PostgresServer start(Map<String, String> settings, String access) {
    return start(EmbeddedPostgres.builder(), settings, access);
  }

  private static PostgresServer start(
      EmbeddedPostgres.Builder builder, Map<String, String> settings, String access) {
    try {
      Path file = Files.createTempFile("waybill-pg_hba", ".conf");
      file.toFile().deleteOnExit();
      Files.writeString(file, "host all %s %s/32 trust\n%s\n".formatted(SUPERUSER, HOST, access));
      builder
          .setPGStartupWait(Duration.ofMinutes(2))
          .setLocaleConfig("locale", "C")
          .setServerConfig("listen_addresses", HOST)
          .setServerConfig("unix_socket_directories", "")
          .setServerConfig("hba_file", file.toString())
          .setServerConfig("password_encryption", "scram-sha-256")
          .setServerConfig("max_connections", "100");
      settings.forEach(builder::setServerConfig);
      Path data = Files.createTempDirectory("waybill-postgresql");
      PostgresServer server = new PostgresServer(builder, data);
      Runtime.getRuntime().addShutdownHook(new Thread(() -> server.remove()));
      return server;
    } catch (IOException e) {
      throw new UncheckedIOException("cannot start PostgreSQL", e);
    }
  }

  @Override
  public void close() throws IOException {
    process.close();
  }

  /** Stops the server and starts it again, with its data and on its port. */
  public void restart() throws IOException {
    process.close();
    process = builder.setPort(port).start();
  }

  /** Starts it again as a standby that waits for a primary. */
  public void restartAsStandby() throws IOException {
    Files.createFile(data.resolve("standby.signal"));
    restart();
  }

  private void remove() {
    try {
      close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    ScratchSpace.deleteQuietly(data);
  }

  public int port() {
    return port;
  }

  /** Creates an empty database. */
  public Database newDatabase() {
    return newDatabase("");
  }

  /** Creates a database with options of {@code CREATE DATABASE}, such as an encoding. */
  public Database newDatabase(String options) {
    String name = "test_" + names.incrementAndGet();
    new Database(port, SUPERUSER)
        .execute("CREATE DATABASE " + name + " TEMPLATE template0 " + options);
    return new Database(port, name);
  }

  /** Creates a user who may log in with this password and do nothing else, and returns the name. */
  public String newUser(String password) {
    String name = "user_" + names.incrementAndGet();
    new Database(port, SUPERUSER)
        .execute("CREATE USER " + name + " PASSWORD '" + password.replace("'", "''") + "'");
    return name;
  }

  /** One database of the server. Its methods act as the superuser, in UTC. */
  public record Database(int port, String name) {
    public String url() {
      return "postgresql://" + SUPERUSER + "@" + address();
    }

    public String url(String user, String password) {
      String escaped = URLEncoder.encode(password, UTF_8).replace("+", "%20");
      return "postgresql://" + user + ":" + escaped + "@" + address();
    }

    public String jdbcUrl() {
      return "jdbc:postgresql://" + address() + "?user=" + SUPERUSER;
    }

    private String address() {
      return HOST + ":" + port + "/" + name;
    }

    /** Opens a connection, which the caller closes. */
    public Connection connect() throws SQLException {
      Connection connection = DriverManager.getConnection(jdbcUrl() + "&sslmode=disable");
      try (Statement statement = connection.createStatement()) {
        statement.execute("SET TimeZone = 'UTC'");
      }
      return connection;
    }

    /** Removes the database now. Hundreds of them take the server's shutdown a long time. */
    public void drop() {
      new Database(port, SUPERUSER).execute("DROP DATABASE " + name + " WITH (FORCE)");
    }

    /** Runs one statement, or several with semicolons between them. */
    public void execute(String sql) {
      try (Connection connection = connect();
          Statement statement = connection.createStatement()) {
        statement.setEscapeProcessing(false);
        statement.execute(sql);
      } catch (SQLException e) {
        throw new IllegalStateException(e.getMessage(), e);
      }
    }

    /** A query's rows as the server prints them, with {@code |} between values, and NULL. */
    public List<String> rows(String sql) {
      try (Connection connection = connect();
          Statement statement = connection.createStatement()) {
        statement.setEscapeProcessing(false);
        ResultSet result = statement.executeQuery(sql);
        List<String> rows = new ArrayList<>();
        while (result.next()) {
          List<String> values = new ArrayList<>();
          for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
            String value = result.getString(i);
            values.add(value == null ? "NULL" : value);
          }
          rows.add(String.join("|", values));
        }
        return rows;
      } catch (SQLException e) {
        throw new IllegalStateException(e.getMessage(), e);
      }
    }
  }
}
