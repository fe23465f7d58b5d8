package dev.waybill.testkit;

import dev.waybill.api.retry.Attempts;
import dev.waybill.api.retry.RetryPolicy;
import dev.waybill.testkit.PostgresServer.Database;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/**
 * PgBouncer in transaction mode, before every database of a server. It runs the installed program;
 * without one, tests are skipped, unless the variable {@code CI} is set.
 */
public final class PgBouncer implements AutoCloseable {
  private static final Duration START_TIME = Duration.ofMinutes(1);

  /** PgBouncer refuses to run as root. */
  private static final String UNPRIVILEGED = "nobody";

  /** PgBouncer then gives each of the server's connections this client's application name. */
  private static final String NAME_AT_LOGIN = "&assumeMinServerVersion=13";

  /** All that one client of a server's connection can leave for the next. */
  private static final String STATE =
      """
      SELECT name || ' = ' || setting FROM pg_settings
      UNION ALL SELECT 'lock ' || objid FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()
      UNION ALL SELECT 'temporary ' || relname FROM pg_class WHERE relnamespace = pg_my_temp_schema()
      UNION ALL SELECT 'prepared ' || statement FROM pg_prepared_statements
      UNION ALL SELECT 'cursor ' || name FROM pg_cursors WHERE is_holdable""";

  private final Path folder;
  private final Process process;
  private final int port;
  private final int serverPort;
  private final int poolSize;

  /**
   * Starts it.
   *
   * @param passwords of the users besides the superuser
   * @param settings further lines of {@code pgbouncer.ini}. Files that they name are copied
   */
  public PgBouncer(
      PostgresServer server, int poolSize, Map<String, String> passwords, Map<String, ?> settings)
      throws IOException {
    Path program = program();
    folder = Files.createTempDirectory("waybill-pgbouncer");
    this.poolSize = poolSize;
    serverPort = server.port();
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    StringBuilder users = new StringBuilder("\"postgres\" \"\"\n");
    passwords.forEach(
        (user, password) -> users.append("\"%s\" \"%s\"\n".formatted(user, password)));
    Map<String, Object> all = new LinkedHashMap<>();
    all.put("listen_addr", "127.0.0.1");
    all.put("listen_port", port);
    all.put("unix_socket_dir", "");
    all.put("auth_type", "trust");
    all.put("auth_file", Files.writeString(folder.resolve("users"), users));
    all.put("pool_mode", "transaction");
    all.put("default_pool_size", poolSize);
    all.putAll(settings);
    StringBuilder ini =
        new StringBuilder("[databases]\n* = host=127.0.0.1 port=" + serverPort + "\n[pgbouncer]\n");
    for (Map.Entry<String, Object> setting : all.entrySet()) {
      Object value =
          setting.getValue() instanceof Path file
              ? Files.copy(file, folder.resolve(setting.getKey()))
              : setting.getValue();
      ini.append(setting.getKey()).append(" = ").append(value).append('\n');
    }
    boolean root = System.getProperty("user.name").equals("root");
    Path file =
        Files.writeString(folder.resolve("ini"), ini + (root ? "user = " + UNPRIVILEGED : ""));
    if (root) {
      handOver(folder);
    }
    Path log = folder.resolve("log");
    process =
        new ProcessBuilder(program.toString(), file.toString())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    awaitStart(log);
  }

  private static Path program() {
    Optional<Path> found =
        Stream.of("/usr/sbin", "/usr/bin", "/usr/local/bin", "/opt/homebrew/bin")
            .map(folder -> Path.of(folder, "pgbouncer"))
            .filter(Files::isExecutable)
            .findFirst();
    String missing =
        "PgBouncer is not installed; run the tests with ./run-tests, or install pgbouncer";
    Assumptions.assumeTrue(found.isPresent() || System.getenv("CI") != null, missing);
    return found.orElseThrow(() -> new IllegalStateException(missing));
  }

  private static void handOver(Path folder) throws IOException {
    UserPrincipal user =
        folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(UNPRIVILEGED);
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.toList()) {
        Files.setOwner(file, user);
      }
    }
  }

  private void awaitStart(Path log) throws IOException {
    Attempts attempts = RetryPolicy.lock(START_TIME).beginUncancellable();
    while (true) {
      try {
        new Socket(InetAddress.getLoopbackAddress(), port).close();
        return;
      } catch (IOException e) {
        if (!process.isAlive() || !attempts.again()) {
          throw new IOException(Files.readString(log), e);
        }
      }
    }
  }

  /** The server's URL, changed to lead through the pooler. */
  public String in(String url) {
    return url.replace(":" + serverPort + "/", ":" + port + "/");
  }

  /** What the superuser's next clients of a database would find, on any connection of the pool. */
  public Set<String> state(Database database) {
    return state(in(database.jdbcUrl()));
  }

  /** The same for the pool that a JDBC URL leads to. */
  public Set<String> state(String jdbcUrl) {
    Set<String> state = new TreeSet<>();
    List<Connection> held = new ArrayList<>();
    try {
      try {
        // Each open transaction holds another of the pool's connections.
        while (held.size() < poolSize) {
          Connection connection = DriverManager.getConnection(jdbcUrl + NAME_AT_LOGIN);
          held.add(connection);
          try (Statement statement = connection.createStatement()) {
            statement.execute("BEGIN");
            ResultSet rows = statement.executeQuery(STATE);
            while (rows.next()) {
              state.add(rows.getString(1));
            }
          }
        }
      } finally {
        for (Connection connection : held) {
          try (connection;
              Statement statement = connection.createStatement()) {
            statement.execute("ROLLBACK");
          }
        }
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
    return state;
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly().onExit().join();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        Files.delete(file);
      }
    }
    Files.delete(folder);
  }
}
