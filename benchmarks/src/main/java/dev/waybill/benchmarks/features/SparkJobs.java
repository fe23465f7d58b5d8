package dev.waybill.benchmarks.features;

import static java.util.Objects.requireNonNull;

import dev.waybill.benchmarks.harness.Bench;
import dev.waybill.benchmarks.harness.DuckDbFile;
import dev.waybill.benchmarks.harness.Folders;
import dev.waybill.benchmarks.harness.Input;
import dev.waybill.benchmarks.harness.Job;
import dev.waybill.benchmarks.harness.Measurement;
import dev.waybill.benchmarks.harness.PostgresSource;
import dev.waybill.benchmarks.harness.Shape;
import dev.waybill.testkit.SparkCluster;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Loads on a standalone Spark cluster whose two workers share this machine's cores. */
public final class SparkJobs {
  private static final int CORES_PER_WORKER =
      Math.max(1, Runtime.getRuntime().availableProcessors() / 2);

  private final Bench bench;
  private final PostgresSource source;
  private final Path launcher;
  private @Nullable SparkCluster cluster;

  public SparkJobs(Bench bench, Path launcher) {
    this.bench = bench;
    source = new PostgresSource(bench, "spark", bench.inputs()::csv);
    this.launcher = launcher;
  }

  public List<Job> jobs() {
    return List.of(
        Job.against(
            "Spark: PostgreSQL into a Parquet folder",
            onFolder(source::fill, (input, folder) -> load(source.url(), folder)),
            "Spark's partitioned JDBC read and Parquet write",
            onFolder(source::fill, (input, folder) -> sparksOwn(folder)),
            new Job.Mark.Ratio(0.6)),
        Job.against(
            "Spark: one CSV file into a Parquet folder",
            onFolder(bench.inputs()::csv, (input, folder) -> load(input.file().toString(), folder)),
            "Waybill without Spark",
            onFolder(
                bench.inputs()::csv,
                (input, folder) -> bench.load(input.file().toString(), folder + "/")),
            new Job.Mark.None()));
  }

  private Job.Trial onFolder(Input.Maker maker, Bench.Step<Path> step) {
    Path folder = bench.scratch("spark-target");
    return () -> {
      Input input = maker.make();
      Folders.remove(folder);
      Measurement measurement = step.run(input, folder);
      DuckDbFile reader = new DuckDbFile(bench.scratch("spark-check.duckdb"));
      input
          .checksum()
          .require(
              reader.value(
                  "WITH lineitem AS (FROM "
                      + Input.literal(folder.resolve("**/*.parquet"))
                      + ") "
                      + Shape.LINEITEM.checksumQuery()));
      reader.delete();
      Folders.remove(folder);
      return measurement;
    };
  }

  private Measurement load(String from, Path folder) throws Exception {
    return run(bench.command(from, folder + "/", "--spark", cluster().url()));
  }

  /** A partition for each core, as each one has to scan the whole table. */
  private Measurement sparksOwn(Path folder) throws Exception {
    List<String> command = cluster().submit();
    command.addAll(
        List.of("--class", SparkJdbcCopy.class.getName(), "--jars", driver().toString()));
    command.add(jarOfBaseline().toString());
    command.add("jdbc:" + source.url().replace("postgres@", "") + "?user=postgres");
    command.add(Measurement.of(source.psql("SELECT max(l_orderkey) FROM lineitem")).output());
    command.addAll(List.of(Integer.toString(2 * CORES_PER_WORKER), folder.toString()));
    return run(command);
  }

  private Measurement run(List<String> command) throws Exception {
    List<String> all = new ArrayList<>(List.of("env"));
    cluster().environment().forEach((name, value) -> all.add(name + "=" + value));
    all.addAll(command);
    Measurement measurement = Measurement.of(all);
    // The next trial must not share the cores with executors that are still ending.
    cluster().executors().forEach(executor -> executor.onExit().join());
    return measurement;
  }

  private Path driver() throws IOException {
    try (Stream<Path> jars = Files.list(launcher.resolveSibling("../lib").normalize())) {
      return jars.filter(jar -> String.valueOf(jar.getFileName()).startsWith("postgresql-"))
          .findFirst()
          .orElseThrow();
    }
  }

  private Path jarOfBaseline() throws Exception {
    Path jar = cluster().home().resolve("baseline.jar");
    String name = SparkJdbcCopy.class.getName().replace('.', '/') + ".class";
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar));
        InputStream in = requireNonNull(SparkJobs.class.getResourceAsStream("/" + name))) {
      out.putNextEntry(new JarEntry(name));
      in.transferTo(out);
    }
    return jar;
  }

  /** It stops when the JVM does. */
  private SparkCluster cluster() throws Exception {
    if (cluster == null) {
      Measurement.of(List.of("mvn", "-B", "-q", "-f", "spark/home/pom.xml", "package"));
      Path home = bench.scratch("spark-home");
      Folders.remove(home);
      cluster = new SparkCluster(Path.of("spark/home/target/jars"), home, CORES_PER_WORKER);
    }
    return cluster;
  }
}
