package dev.waybill.benchmarks.features;

import dev.waybill.benchmarks.harness.Input;
import dev.waybill.benchmarks.harness.Inputs;
import dev.waybill.benchmarks.harness.Job;
import dev.waybill.benchmarks.harness.Measurement;
import dev.waybill.benchmarks.harness.PlainJdbc;
import dev.waybill.benchmarks.harness.Shape;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Loads, registrations and commits in a new lake with a DuckDB catalog. */
public record LakeJobs(Inputs inputs, Path launcher, Path folder, BigDecimal scale) {
  public List<Job> jobs() {
    return List.of(
        Job.against(
            "Parquet to DuckLake",
            this::load,
            "`COPY ... TO` Parquet",
            () -> copy(""),
            new Job.Mark.Ratio(1.2)),
        Job.against(
            "DuckLake: merge 1%",
            this::merge, "Waybill's full load", this::load, new Job.Mark.Ratio(0.3)),
        Job.against(
            "DuckLake: register " + count() + " files",
            this::register,
            "Waybill's full load",
            this::load,
            new Job.Mark.None()),
        Job.against(
            "DuckLake: small commit " + count(),
            () -> commit(count()),
            "commit 10",
            () -> commit(10),
            new Job.Mark.Ratio(2)));
  }

  /** A thousand, but fewer for a trial at a small scale. */
  private int count() {
    return scale.compareTo(BigDecimal.ONE) >= 0 ? 1000 : 50;
  }

  private String lake() {
    return "ducklake:" + folder.resolve("bench.ducklake");
  }

  private Measurement waybill(String... arguments) throws Exception {
    return Measurement.of(
        Stream.concat(Stream.of(launcher.toString()), Stream.of(arguments)).toList());
  }

  private void clear() throws IOException {
    try (Stream<Path> paths = Files.walk(Files.createDirectories(folder))) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
    Files.createDirectories(folder);
  }

  private Measurement checked(Measurement measurement) throws Exception {
    String output =
        waybill("query", lake(), Shape.LINEITEM.checksumQuery(), "--format", "csv", "--quiet")
            .output();
    inputs.parquet().checksum().require(output.substring(output.lastIndexOf('\n') + 1));
    return measurement;
  }

  private Measurement load() throws Exception {
    clear();
    return checked(
        waybill("load", inputs.parquet().file().toString(), "--to", lake(), "--table", "lineitem"));
  }

  private Measurement copy(String partitions) throws Exception {
    clear();
    return PlainJdbc.time(
        "jdbc:duckdb:",
        "COPY (SELECT *%s FROM %s) TO %s (FORMAT parquet%s)"
            .formatted(
                partitions.isEmpty() ? "" : ", " + partitions + " AS part",
                inputs.parquet().literal(),
                Input.literal(folder.resolve("copy")),
                partitions.isEmpty() ? "" : ", PARTITION_BY part"));
  }

  private Measurement merge() throws Exception {
    load();
    Path changes = folder.resolve("changes.parquet");
    PlainJdbc.time(
        "jdbc:duckdb:",
        "COPY (SELECT * REPLACE (l_quantity + 1 AS l_quantity) FROM %s WHERE hash(l_orderkey) %% 100 = 0) TO %s"
            .formatted(inputs.parquet().literal(), Input.literal(changes)));
    return checked(
        waybill(
            "load",
            changes.toString(),
            "--to",
            lake(),
            "--table",
            "lineitem",
            "--mode",
            "merge",
            "--key",
            "l_orderkey,l_linenumber"));
  }

  private Measurement register() throws Exception {
    copy("hash(l_orderkey) % " + count());
    return checked(
        waybill(
            "lake",
            "register",
            lake(),
            folder.resolve("copy").toString(),
            "--table",
            "lineitem",
            "--create"));
  }

  /**
   * Times one more commit to a lake that has had {@code number - 1}, or a few more on later runs.
   */
  private Measurement commit(int number) throws Exception {
    Path home = Files.createDirectories(folder.resolve("commits-" + number));
    String lake = "ducklake:" + home.resolve("bench.ducklake");
    String rows = inputs.tenRowCsv().file().toString();
    Path pipeline = home.resolve("history.yaml");
    if (!Files.exists(pipeline)) {
      // One process makes the earlier commits.
      Files.writeString(
          pipeline,
          IntStream.range(1, number)
              .mapToObj(
                  i ->
                      String.format(
                          Locale.ROOT,
                          "  - name: s%d\n    load: {from: '%s', to: '%s', table: lineitem, mode: append}\n",
                          i,
                          rows,
                          lake))
              .collect(Collectors.joining("", "steps:\n", "")));
      waybill("run", pipeline.toString(), "--quiet");
    }
    Measurement last =
        waybill("load", rows, "--to", lake, "--table", "lineitem", "--mode", "append");
    Matcher snapshot = Pattern.compile("snapshot\\s+(\\d+)").matcher(last.output());
    if (!snapshot.find() || Integer.parseInt(snapshot.group(1)) < number) {
      throw new IllegalStateException(
          "the load did not make snapshot " + number + ":\n" + last.output());
    }
    return last;
  }
}
