package dev.waybill.spark;

import static dev.waybill.spark.Loads.count;
import static dev.waybill.spark.Loads.download;
import static dev.waybill.spark.Loads.filesBelow;
import static dev.waybill.spark.Loads.lines;
import static dev.waybill.spark.Loads.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Comparison;
import dev.waybill.Load;
import dev.waybill.api.options.LakeOptions;
import dev.waybill.testkit.PostgresServer;
import dev.waybill.testkit.SparkCluster;
import dev.waybill.testkit.storage.S3Server;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The built command on a real standalone cluster, which loses an executor during each load. */
class SparkIT {
  private static final Path WAYBILL =
      Path.of("../../dist/target/dist").toAbsolutePath().normalize();
  private static final String PASSWORD = "kestrel-9-lantern";
  private static final String QUICK_JVM = String.join(" ", SparkCluster.QUICK_START);

  @TempDir static Path home;
  private static SparkCluster spark;

  @TempDir Path folder;
  private final S3Server.Bucket bucket = S3Server.shared().newBucket();

  @BeforeAll
  static void startCluster() throws Exception {
    spark = new SparkCluster(Path.of("../home/target/jars"), home, 1);
    write(
        home.resolve("conf/log4j2.properties"),
        """
        rootLogger.level = info
        rootLogger.appenderRef.out.ref = out
        appender.out.type = Console
        appender.out.name = out
        appender.out.target = SYSTEM_ERR
        """);
    write(
        home.resolve("conf/spark-defaults.conf"),
        """
        spark.eventLog.enabled true
        spark.eventLog.compress false
        spark.eventLog.dir %s
        spark.ui.enabled false
        spark.executor.memory 512m
        spark.executor.memoryOverhead 384m
        spark.executor.cores 1
        spark.executor.extraJavaOptions %s -Djava.io.tmpdir=%s
        spark.scheduler.minRegisteredResourcesRatio 1
        spark.scheduler.maxRegisteredResourcesWaitingTime 4m
        """
            .formatted(
                Files.createDirectory(home.resolve("events")),
                QUICK_JVM,
                Files.createDirectory(home.resolve("tmp"))));
  }

  @AfterAll
  static void stopCluster() {
    spark.close();
  }

  @AfterEach
  void removeBucket() {
    bucket.close();
  }

  @Test
  void postgresToALakeInAStore() throws Exception {
    PostgresServer.Database database = PostgresServer.shared().newDatabase();
    String user = PostgresServer.shared().newUser(PASSWORD);
    database.execute(
        "CREATE TABLE orders AS SELECT i AS id, i / 8.0::numeric(9,3) AS amount, now() + i * interval '1 s' AS at, repeat(md5(i::text), 25) AS note FROM generate_series(1, 30000) i; GRANT SELECT ON orders TO "
            + user);
    String lake = "ducklake:" + folder.resolve("shop.ducklake");
    String endpoint = bucket.proxy().endpoint();
    Process load =
        start(
            List.of(
                WAYBILL.resolve("bin/waybill").toString(),
                "load",
                database.url(user, PASSWORD),
                "--to",
                lake,
                "--data-path",
                "s3://" + bucket.name() + "/lake/",
                "--jobs",
                "2",
                "--spark",
                spark.url()),
            // Only the driver has these, so it must pass them on.
            Map.of(
                "AWS_ENDPOINT_URL",
                endpoint,
                "AWS_ACCESS_KEY_ID",
                S3Server.KEY_ID,
                "AWS_SECRET_ACCESS_KEY",
                S3Server.SECRET,
                "WAYBILL_JAVA_OPTS",
                "-XX:TieredStopAtLevel=1 -Dspark.waybill.home=" + folder.resolve("missing")));
    await(load, () -> bucket.keys().stream().anyMatch(key -> key.endsWith(".parquet")));
    killAnExecutor();
    requireSuccess(load, "30,000");
    assertThat(folder.resolve("driver.log")).content().contains("Added file");

    Path alone = folder.resolve("alone.parquet");
    Load.from(database.url()).to(alone).run();
    assertThat(
            Load.from(alone)
                .to(lake)
                .table("orders")
                .lakeOptions(new LakeOptions(bucket.url("lake/"), null, null, null))
                .verify())
        .singleElement()
        .matches(Comparison::equal);
    assertThat(count(download(bucket, folder.resolve("copy")))).isEqualTo(30_000);
  }

  @Test
  void csvFilesToParquetBySparkSubmit() throws Exception {
    for (int file = 0; file < 8; file++) {
      bucket.put(
          "orders/" + file + ".csv",
          "id,amount,note\n" + lines(file * 5000, 5000, i -> i + "," + i + ".50,\"a, " + i + "\""));
    }
    int ui = SparkCluster.freePort();
    List<String> command = spark.submit(QUICK_JVM.split(" ", -1));
    command.addAll(List.of("--conf", "spark.ui.enabled=true", "--conf", "spark.ui.port=" + ui));
    // Spark would wait for the four cores that --jobs allows, and there are two.
    command.addAll(List.of("--conf", "spark.scheduler.minRegisteredResourcesRatio=0.5"));

    command.addAll(
        List.of(
            WAYBILL.resolve("lib/spark/waybill-spark.jar").toString(),
            "load",
            bucket.url("orders/"),
            "--to",
            folder + "/out/",
            "--jobs",
            "4"));
    // Each task evaluates this: two thirds of the overhead are its own, and three quarters
    // DuckDB's.
    command.addAll(
        List.of(
            "--where",
            "current_setting('threads') = 1 AND current_setting('memory_limit') = '192.0 MiB'"));
    Process load = start(command, Map.of());
    await(
        load,
        () ->
            Stream.ofNullable(folder.resolve("out/_waybill").toFile().listFiles(File::isDirectory))
                .flatMap(Stream::of)
                .flatMap(staging -> Stream.ofNullable(staging.listFiles(File::isDirectory)))
                .flatMap(Stream::of)
                .flatMap(ofTasks -> Stream.ofNullable(ofTasks.list()))
                .anyMatch(names -> names.length > 0));
    // The UI ends with the load, which must not end yet.
    signalExecutors("STOP");
    String application = page(ui, "").replaceFirst("(?s).*\"(app-[\\d-]+)\".*", "/$1");
    assertThat(page(ui, application + "/environment") + page(ui, application + "/stages"))
        .contains("sun.java.command", "Application.java")
        .doesNotContain(secrets());
    killAnExecutor();
    signalExecutors("CONT");
    requireSuccess(load, "40,000");
    assertThat(folder.resolve("driver.log")).content().doesNotContain("Added file");

    Path alone = folder.resolve("alone.parquet");
    Load.from(bucket.url("orders/")).to(alone).run();
    assertThat(Load.from(alone).to(folder + "/out/").table("orders").verify())
        .singleElement()
        .matches(Comparison::equal);
    assertThat(count(folder.resolve("out"))).isEqualTo(40_000);
  }

  @Test
  void sparkIsNotInTheInstallationAndHasOtherVersionsOfItsLibraries() {
    List<String> own =
        filesBelow(WAYBILL).stream().map(file -> WAYBILL.relativize(file).toString()).toList();
    assertThat(own)
        .filteredOn(name -> name.matches(".*(spark|scala).*\\.jar"))
        .containsExactly("lib/spark/waybill-spark.jar");
    assertThat(filesBelow(home.resolve("jars")))
        .map(jar -> "lib/" + jar.getFileName())
        .filteredOn(name -> name.matches("lib/(arrow-vector|jackson-core)-.*"))
        .hasSizeGreaterThanOrEqualTo(2)
        .anyMatch(name -> !own.contains(name));
  }

  @Test
  void anExecutorHasNoMoreCoresThanTheLoadMayUse() throws Exception {
    Path defaults = write(folder.resolve("defaults"), "spark.executor.cores 4");
    List<URL> jars =
        new ArrayList<>(List.of(WAYBILL.resolve("lib/spark/waybill-spark.jar").toUri().toURL()));
    for (Path jar : filesBelow(home.resolve("jars"))) {
      jars.add(jar.toUri().toURL());
    }
    try (URLClassLoader runner =
        new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      Method of =
          runner
              .loadClass("dev.waybill.spark.Settings")
              .getDeclaredMethod("of", String.class, Path.class, int.class);
      of.setAccessible(true);
      Object settings = of.invoke(null, spark.url(), defaults, 2);
      Method get = settings.getClass().getMethod("get", String.class);
      assertThat(get.invoke(settings, "spark.executor.cores")).isEqualTo("2");
      assertThat(get.invoke(settings, "spark.cores.max")).isEqualTo("2");
    }
  }

  @Test
  void withoutSparkTheMessageSaysWhatToSet() throws Exception {
    Process load =
        start(
            List.of(
                WAYBILL.resolve("bin/waybill").toString(),
                "load",
                "orders.csv",
                "--spark",
                spark.url()),
            Map.of("SPARK_HOME", folder.toString()));
    assertThat(load.waitFor()).isEqualTo(2);
    assertThat(folder.resolve("driver.log")).content().contains("point SPARK_HOME at");
  }

  /** What the pages of Spark's UI are made from. */
  private static String page(int port, String path) throws IOException {
    try (InputStream page =
        URI.create("http://127.0.0.1:" + port + "/api/v1/applications" + path)
            .toURL()
            .openStream()) {
      return new String(page.readAllBytes(), UTF_8);
    }
  }

  private Process start(List<String> command, Map<String, String> environment) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectOutput(folder.resolve("out.log").toFile())
            .redirectError(folder.resolve("driver.log").toFile());
    builder.environment().putAll(spark.environment());
    builder.environment().putAll(environment);
    return builder.start();
  }

  private void await(Process load, BooleanSupplier underWay) throws Exception {
    long start = System.nanoTime();
    while (!underWay.getAsBoolean()) {
      if (load.waitFor(5, TimeUnit.MILLISECONDS)
          || System.nanoTime() - start > TimeUnit.MINUTES.toNanos(5)) {
        load.destroyForcibly();
        throw new AssertionError(Files.readString(folder.resolve("driver.log")));
      }
    }
  }

  private static void killAnExecutor() {
    assertThat(spark.executors()).hasSize(2).first().matches(ProcessHandle::destroyForcibly);
  }

  private static void signalExecutors(String signal) throws Exception {
    String ids =
        spark.executors().stream().map(executor -> " " + executor.pid()).collect(joining());
    new ProcessBuilder("sh", "-c", "kill -" + signal + ids).start().waitFor();
  }

  private void requireSuccess(Process load, String rows) throws Exception {
    boolean ended = load.waitFor(5, TimeUnit.MINUTES);
    load.destroyForcibly();
    String log = Files.readString(folder.resolve("driver.log"));
    assertThat(ended && load.exitValue() == 0).as(log).isTrue();
    assertThat(log).containsPattern("Starting task \\d+\\.1 ").doesNotContain(secrets());
    assertThat(folder.resolve("out.log")).content().contains(rows);
    List<Path> written = new ArrayList<>();
    for (File part :
        home.toFile().listFiles((parent, name) -> name.matches("events|work-.*|.*\\.log"))) {
      filesBelow(part.toPath()).stream()
          .filter(file -> !file.toString().matches(".*\\.(jar|crc)"))
          .forEach(written::add);
    }
    assertThat(written)
        .anyMatch(file -> file.endsWith("stderr"))
        .anyMatch(file -> file.toString().contains("events_"));
    for (Path file : written) {
      assertThat(new String(Files.readAllBytes(file), UTF_8))
          .as(file.toString())
          .doesNotContain(secrets());
    }
  }

  private static String[] secrets() {
    return new String[] {
      PASSWORD, S3Server.KEY_ID, S3Server.SECRET, URLEncoder.encode(S3Server.SECRET, UTF_8)
    };
  }
}
