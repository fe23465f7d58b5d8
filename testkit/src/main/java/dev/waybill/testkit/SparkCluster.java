package dev.waybill.testkit;

import dev.waybill.api.run.ScratchSpace;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** A standalone Spark master and two workers, each a process, all on the loopback interface. */
public final class SparkCluster implements AutoCloseable {
  /** Options for a JVM that spends its short life loading classes. */
  public static final List<String> QUICK_START =
      List.of(
          "-XX:TieredStopAtLevel=1",
          "-XX:+UseSerialGC",
          "-XX:+UnlockDiagnosticVMOptions",
          "-XX:-BytecodeVerificationRemote",
          "-XX:-UsePerfData");

  private static final String HOST = "127.0.0.1";
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final int WORKERS = 2;

  private final Path home;
  private final List<Process> processes = new CopyOnWriteArrayList<>();
  private final Thread stopper = new Thread(this::stop);
  private final int port = freePort();

  /**
   * Starts a cluster, and returns when it can take applications.
   *
   * @param jarList the file that the module {@code spark/home} writes
   * @param home an empty folder, which becomes {@code SPARK_HOME} and takes the logs
   */
  public SparkCluster(Path jarList, Path home, int coresPerWorker)
      throws IOException, InterruptedException {
    this.home = home;
    Path jars = Files.createDirectories(home.resolve("jars"));
    for (String jar : Files.readString(jarList).strip().split(File.pathSeparator, -1)) {
      Path link = jars.resolve(new File(jar).getName());
      if (!Files.exists(link)) {
        Files.createSymbolicLink(link, Path.of(jar));
      }
    }
    Files.createDirectories(home.resolve("conf"));
    Files.writeString(home.resolve("RELEASE"), "");
    Runtime.getRuntime().addShutdownHook(stopper);
    start("master", "org.apache.spark.deploy.master.Master", "--port", Integer.toString(port));
    // A worker that finds no master waits for seconds before it asks again.
    awaitLine("master", "I have been elected leader");
    for (int i = 0; i < WORKERS; i++) {
      start(
          "worker-" + i,
          "org.apache.spark.deploy.worker.Worker",
          "--cores",
          Integer.toString(coresPerWorker),
          "--memory",
          "2g",
          "--work-dir",
          home.resolve("work-" + i).toString(),
          url());
    }
    for (int i = 0; i < WORKERS; i++) {
      awaitLine("worker-" + i, "Successfully registered with master");
    }
  }

  /** A port that nothing listens on. */
  public static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void start(String name, String main, String... arguments) throws IOException {
    List<String> command = java("-Xmx256m", "-Dspark.master.rest.enabled=false");
    command.addAll(QUICK_START);
    command.addAll(List.of(main, "--host", HOST, "--webui-port", "0"));
    command.addAll(List.of(arguments));
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log(name).toFile());
    builder.environment().putAll(environment());
    processes.add(builder.start());
  }

  private List<String> java(String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
    command.addAll(
        List.of(
            "-cp",
            home.resolve("conf")
                + File.pathSeparator
                + home.resolve("jars")
                + File.separator
                + "*"));
    command.addAll(List.of(arguments));
    return command;
  }

  private Path log(String name) {
    return home.resolve(name + ".log");
  }

  private void awaitLine(String name, String text) throws IOException, InterruptedException {
    long start = System.nanoTime();
    while (!Files.readString(log(name)).contains(text)) {
      if (System.nanoTime() - start > PATIENCE.toNanos()
          || !processes.stream().allMatch(Process::isAlive)) {
        throw new IllegalStateException(
            "Spark's " + name + " did not start:\n" + Files.readString(log(name)));
      }
      Thread.sleep(50);
    }
  }

  public String url() {
    return "spark://" + HOST + ":" + port;
  }

  public Path home() {
    return home;
  }

  /** What a driver needs in order to find this Spark, and to listen on no other interface. */
  public Map<String, String> environment() {
    return Map.of(
        "SPARK_HOME",
        home.toString(),
        "SPARK_SCALA_VERSION",
        "2.13",
        "SPARK_LOCAL_IP",
        HOST,
        "SPARK_LOCAL_HOSTNAME",
        HOST,
        "SPARK_LOCAL_DIRS",
        home.resolve("local").toString(),
        "AWS_EC2_METADATA_DISABLED",
        "true");
  }

  /** The command that the script {@code spark-submit} runs, to which its arguments are added. */
  public List<String> submit(String... javaOptions) {
    List<String> command = java(javaOptions);
    command.addAll(
        List.of(
            "--add-opens=java.base/java.nio=ALL-UNNAMED",
            "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
            "--add-opens=java.base/sun.util.calendar=ALL-UNNAMED",
            "org.apache.spark.deploy.SparkSubmit",
            "--master",
            url()));
    return command;
  }

  /** The running executors, which are the children of this cluster's workers. */
  public List<ProcessHandle> executors() {
    return processes.stream().skip(1).flatMap(Process::children).toList();
  }

  private void stop() {
    List<ProcessHandle> executors = executors();
    processes.forEach(Process::destroyForcibly);
    executors.forEach(ProcessHandle::destroyForcibly);
    processes.forEach(process -> process.onExit().join());
  }

  @Override
  public void close() {
    stop();
    Runtime.getRuntime().removeShutdownHook(stopper);
    ScratchSpace.deleteQuietly(home.resolve("jars"));
  }
}
