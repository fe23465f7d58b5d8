package dev.waybill.benchmarks.harness;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A server from the installed programs, with their default, durable settings. It listens on the
 * loopback interface, and is removed when the JVM ends.
 */
public final class Postgres {
  private static final boolean AS_ROOT = System.getProperty("user.name").equals("root");
  private static final String ROOTS_STAND_IN = "nobody";

  private final Path programs;
  private final Path folder;
  private final int port;

  private Postgres(Path programs, Path folder, int port) {
    this.programs = programs;
    this.folder = folder;
    this.port = port;
  }

  /** Starts one, with further options of {@code postgres}. */
  public static Postgres start(String options) throws IOException, InterruptedException {
    Path programs = findPrograms();
    // Unlike /tmp, this is on a disk, where a flush costs what it would for a user.
    Path folder = Files.createTempDirectory(Path.of("/var/tmp"), "waybill-benchmark-");
    if (AS_ROOT) {
      Files.setOwner(
          folder,
          folder
              .getFileSystem()
              .getUserPrincipalLookupService()
              .lookupPrincipalByName(ROOTS_STAND_IN));
    }
    Postgres server = new Postgres(programs, folder, freePort());
    Runtime.getRuntime().addShutdownHook(new Thread(server::remove));
    server.run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale");
    server.run(
        "pg_ctl",
        "start",
        "-w",
        "-l",
        folder.resolve("log").toString(),
        "-o",
        "-h 127.0.0.1 -k '' -p " + server.port + " " + options);
    return server;
  }

  private static Path findPrograms() throws IOException {
    List<Path> candidates = new ArrayList<>();
    for (String folder : System.getenv("PATH").split(File.pathSeparator, -1)) {
      candidates.add(Path.of(folder));
    }
    Path debian = Path.of("/usr/lib/postgresql");
    if (Files.isDirectory(debian)) {
      try (Stream<Path> versions = Files.list(debian)) {
        versions
            .sorted(Comparator.reverseOrder())
            .forEach(each -> candidates.add(each.resolve("bin")));
      }
    }
    return candidates.stream()
        .filter(
            folder ->
                Stream.of("initdb", "pg_ctl", "psql", "pg_dump")
                    .map(folder::resolve)
                    .allMatch(Files::isExecutable))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "cannot find initdb, pg_ctl, psql and pg_dump; put them on the PATH, or on Debian run apt-get install postgresql"));
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  private void run(String program, String... arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    if (AS_ROOT) {
      // The server refuses to run as root.
      command.addAll(List.of("runuser", "-u", ROOTS_STAND_IN, "--"));
    }
    command.add(programs.resolve(program).toString());
    command.addAll(List.of("-D", folder.resolve("data").toString()));
    command.addAll(List.of(arguments));
    Measurement.of(command);
  }

  public int port() {
    return port;
  }

  public String url() {
    return url("postgres");
  }

  public String url(String database) {
    return "postgresql://postgres@127.0.0.1:" + port + "/" + database;
  }

  /** Runs statements and backslash commands in one psql. */
  public Measurement psql(String... statements) throws IOException, InterruptedException {
    return Measurement.of(psqlCommand(url(), statements));
  }

  public List<String> psqlCommand(String url, String... statements) {
    List<String> command =
        new ArrayList<>(
            List.of(programs.resolve("psql").toString(), "-XqAt", "-v", "ON_ERROR_STOP=1", url));
    for (String statement : statements) {
      command.addAll(List.of("-c", statement));
    }
    return command;
  }

  /** The command that prints a database as SQL. */
  public List<String> dumpCommand(String database) {
    return List.of(programs.resolve("pg_dump").toString(), url(database));
  }

  private void remove() {
    try {
      if (Files.exists(folder.resolve("data/postmaster.pid"))) {
        run("pg_ctl", "stop", "-w", "-m", "immediate");
      }
      Measurement.of(List.of("rm", "-rf", folder.toString()));
    } catch (IOException | InterruptedException e) {
      System.err.println("benchmarks: cannot remove the server in " + folder + ": " + e);
    }
  }
}
