package dev.waybill.benchmarks.features;

import dev.waybill.benchmarks.harness.Bench;
import dev.waybill.benchmarks.harness.Input;
import dev.waybill.benchmarks.harness.Job;
import dev.waybill.benchmarks.harness.MariaDb;
import dev.waybill.benchmarks.harness.Measurement;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A copy out of MariaDB, against the {@code mariadb} client. */
public record MariaDbJobs(Bench bench) {
  public List<Job> jobs() {
    Input.Maker csv = bench.inputs()::csv;
    return List.of(
        Job.against(
            "MariaDB to Parquet",
            bench.onMariaDb(csv, this::copy),
            "`mariadb --batch --quick` into a text file",
            bench.onMariaDb(csv, this::export),
            new Job.Mark.None()));
  }

  private Measurement copy(Input csv, MariaDb from) throws Exception {
    from.loadData(csv);
    return bench
        .onParquet(() -> csv, (input, file) -> bench.load(from.url(), file.toString()))
        .run();
  }

  private Measurement export(Input csv, MariaDb from) throws Exception {
    from.loadData(csv);
    Path file = bench.scratch("from-mariadb.tsv");
    Measurement measurement = from.export("SELECT * FROM lineitem", file);
    try (Stream<String> lines = Files.lines(file)) {
      if (lines.count() != csv.checksum().rows()) {
        throw new IllegalStateException("the client did not write every row to " + file);
      }
    }
    Files.delete(file);
    return measurement;
  }
}
