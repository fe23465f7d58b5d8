package dev.waybill.benchmarks.harness;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A MariaDB server of the benchmark's own, with default settings, and its client. */
public final class MariaDb {
  private static final Path SERVER = Path.of("/usr/sbin/mariadbd");
  private static final String DATABASE = "tpch";
  private static final int POLL_MILLIS = 100;

  private final int port;

  private MariaDb(int port) {
    this.port = port;
  }

  static MariaDb start() throws IOException, InterruptedException {
    if (!Files.isExecutable(SERVER)) {
      throw new IllegalStateException(
          "cannot find " + SERVER + "; on Debian run apt-get install mariadb-server");
    }
    Path folder = Files.createTempDirectory(Path.of("/var/tmp"), "waybill-benchmark-");
    String data = "--datadir=" + folder.resolve("data");
    String user = "--user=" + System.getProperty("user.name");
    Measurement.of(
        List.of(
            "mariadb-install-db",
            "--no-defaults",
            data,
            user,
            "--auth-root-authentication-method=normal"));
    MariaDb server;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      server = new MariaDb(free.getLocalPort());
    }
    Path socket = folder.resolve("socket");
    Process process =
        new ProcessBuilder(
                SERVER.toString(),
                "--no-defaults",
                data,
                user,
                "--bind-address=127.0.0.1",
                "--port=" + server.port,
                "--socket=" + socket)
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile())
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> remove(process, folder)));
    while (process.isAlive() && !Files.exists(socket)) {
      Thread.sleep(POLL_MILLIS);
    }
    Measurement.of(
        server.client("--execute=CREATE DATABASE " + DATABASE + " CHARACTER SET utf8mb4"));
    return server;
  }

  private static void remove(Process process, Path folder) {
    process.destroyForcibly().onExit().join();
    try {
      Measurement.of(List.of("rm", "-r", folder.toString()));
    } catch (IOException | InterruptedException e) {
      System.err.println("benchmarks: cannot remove " + folder);
    }
  }

  public String url() {
    return "mariadb://root@127.0.0.1:" + port + "/" + DATABASE;
  }

  private List<String> client(String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                "mariadb",
                "--no-defaults",
                "--host=127.0.0.1",
                "--port=" + port,
                "--user=root",
                "--local-infile",
                "--batch",
                "--quick",
                "--skip-column-names"));
    command.addAll(List.of(arguments));
    return command;
  }

  /** Times the client making the table and filling it from a CSV file. */
  public Measurement loadData(Input csv) throws IOException, InterruptedException {
    return run(
        csv.shape().createTable.replaceAll("timestamp(tz)?", "datetime(6)")
            + "; LOAD DATA LOCAL INFILE "
            + csv.literal()
            + " INTO TABLE lineitem FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '\"' ESCAPED BY '' IGNORE 1 LINES");
  }

  /** Times the client on some statements. */
  public Measurement run(String sql) throws IOException, InterruptedException {
    return Measurement.of(client("--execute=" + sql, DATABASE));
  }

  /** Times the client writing a query's rows into a file, with tabs between the values. */
  public Measurement export(String query, Path file) throws IOException, InterruptedException {
    return Measurement.into(file, client("--execute=" + query, DATABASE));
  }
}
