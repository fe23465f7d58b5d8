package dev.waybill.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Assumptions;

/**
 * A MariaDB server on the loopback interface, started on first use and stopped when the JVM exits.
 * The user {@code root} needs no password.
 *
 * <p>It runs the installed {@code mariadbd}, or the one under the prefix {@code WAYBILL_MARIADB}.
 * Without either, tests are skipped, unless the variable {@code CI} is set.
 */
public final class MariaDbServer {
  private static final String HOST = "127.0.0.1";
  private static final Duration START_TIME = Duration.ofMinutes(2);
  private static @Nullable MariaDbServer shared;
  private static @Nullable MariaDbServer logging;

  private final AtomicInteger names = new AtomicInteger();
  private final int port;

  private final ProcessBuilder command;
  private volatile @Nullable Process process;

  private MariaDbServer(int port, ProcessBuilder command) {
    this.port = port;
    this.command = command;
  }

  /** A second shared server, with a binary log of rows. */
  public static synchronized MariaDbServer logging() {
    if (logging == null) {
      logging = start(List.of("--log-bin=log", "--binlog-format=ROW"));
    }
    return logging;
  }

  public static synchronized MariaDbServer shared() {
    if (shared == null) {
      shared = start(List.of());
    }
    return shared;
  }

  /** Starts another server, with further options. */
  public static MariaDbServer start(List<String> options) {
    try {
      return start(prefix(), options);
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException("cannot start MariaDB", e);
    }
  }

  private static Path prefix() {
    Optional<Path> found =
        Stream.of(System.getenv("WAYBILL_MARIADB"), "/usr", "/usr/local", "/opt/homebrew")
            .filter(Objects::nonNull)
            .map(Path::of)
            .filter(prefix -> Files.isExecutable(server(prefix)))
            .findFirst();
    String missing =
        "MariaDB is not installed; run the tests with ./run-tests, or install mariadb-server";
    Assumptions.assumeTrue(found.isPresent() || System.getenv("CI") != null, missing);
    return found.orElseThrow(() -> new IllegalStateException(missing));
  }

  private static Path server(Path prefix) {
    return prefix.resolve(
        Files.exists(prefix.resolve("sbin/mariadbd")) ? "sbin/mariadbd" : "bin/mariadbd");
  }

  /** The command-line client of the same installation. */
  public static Path client() {
    return prefix().resolve("bin/mariadb");
  }

  private static MariaDbServer start(Path prefix, List<String> options)
      throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("waybill-mariadb");
    File log = folder.resolve("log").toFile();
    List<String> common =
        List.of(
            "--no-defaults",
            "--basedir=" + prefix,
            "--datadir=" + folder.resolve("data"),
            "--user=" + System.getProperty("user.name"),
            "--innodb-flush-log-at-trx-commit=0",
            "--innodb-buffer-pool-size=256M");
    if (run(
                prefix.resolve("bin/mariadb-install-db"),
                common,
                List.of("--auth-root-authentication-method=normal", "--skip-test-db"),
                log)
            .start()
            .waitFor()
        != 0) {
      throw new IOException(Files.readString(log.toPath()));
    }
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    // An unusual zone, and the laxest mode: neither may change a result.
    ProcessBuilder command =
        run(
            server(prefix),
            Stream.concat(common.stream(), options.stream()).toList(),
            List.of(
                "--bind-address=" + HOST,
                "--port=" + port,
                "--socket=" + folder.resolve("socket"),
                "--skip-name-resolve",
                "--default-time-zone=+05:45",
                "--sql-mode="),
            log);
    MariaDbServer server = new MariaDbServer(port, command);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> server.remove(folder)));
    server.launch();
    return server;
  }

  private void launch() throws IOException, InterruptedException {
    Process started = command.start();
    process = started;
    long deadline = System.nanoTime() + START_TIME.toNanos();
    while (true) {
      try {
        new Database(port, "mysql").connect().close();
        return;
      } catch (SQLException e) {
        if (!started.isAlive() || System.nanoTime() - deadline > 0) {
          throw new IOException(
              Files.readString(requireNonNull(command.redirectOutput().file()).toPath()), e);
        }
        Thread.sleep(50);
      }
    }
  }

  /** Stops the server and starts it again, with its data and on its port. */
  public void restart() throws IOException, InterruptedException {
    requireNonNull(process).destroy();
    process.waitFor();
    launch();
  }

  private static ProcessBuilder run(Path program, List<String> common, List<String> own, File log) {
    List<String> command = new ArrayList<>(List.of(program.toString()));
    command.addAll(common);
    command.addAll(own);
    return new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log);
  }

  private void remove(Path folder) {
    requireNonNull(process).destroyForcibly().onExit().join();
    try (Stream<Path> files = Files.walk(folder)) {
      files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public int port() {
    return port;
  }

  /** Creates an empty database. */
  public Database newDatabase() {
    String name = "test_" + names.incrementAndGet();
    new Database(port, "mysql").execute("CREATE DATABASE " + name + " CHARACTER SET utf8mb4");
    return new Database(port, name);
  }

  /** Creates a user who may log in with this password and do nothing else, and returns the name. */
  public String newUser(String password) {
    String name = "user_" + names.incrementAndGet();
    new Database(port, "mysql")
        .execute("CREATE USER " + name + " IDENTIFIED BY '" + password.replace("'", "''") + "'");
    return name;
  }

  /** One database of the server. Its methods act as root, in UTC. */
  public record Database(int port, String name) {
    public String url() {
      return "mariadb://root@" + address();
    }

    public String url(String user, String password) {
      return "mysql://"
          + user
          + ":"
          + URLEncoder.encode(password, UTF_8).replace("+", "%20")
          + "@"
          + address();
    }

    private String address() {
      return HOST + ":" + port + "/" + name;
    }

    /** Opens a connection, which the caller closes. */
    public Connection connect() throws SQLException {
      return DriverManager.getConnection(
          "jdbc:mariadb://"
              + address()
              + "?user=root&allowMultiQueries=true&jdbcCompliantTruncation=false&sessionVariables=time_zone='+00:00'");
    }

    /** Runs one statement, or several with semicolons between them. */
    public void execute(String sql) {
      try (Connection connection = connect();
          Statement statement = connection.createStatement()) {
        statement.execute(sql);
      } catch (SQLException e) {
        throw new IllegalStateException(e.getMessage(), e);
      }
    }
  }
}
