package dev.waybill.benchmarks.features;

import dev.waybill.benchmarks.harness.Bench;
import dev.waybill.benchmarks.harness.DuckDbFile;
import dev.waybill.benchmarks.harness.Folders;
import dev.waybill.benchmarks.harness.Input;
import dev.waybill.benchmarks.harness.Inputs;
import dev.waybill.benchmarks.harness.Job;
import dev.waybill.benchmarks.harness.Measurement;
import dev.waybill.benchmarks.harness.PlainJdbc;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Loads into a new DuckDB file, against DuckDB's own defaults through JDBC. */
public record DuckDbJobs(Bench bench) {
  public List<Job> jobs() {
    Inputs inputs = bench.inputs();
    return List.of(
        againstDefault("Parquet to DuckDB", inputs::parquet, 1.15),
        Job.against(
            "CSV whose last row widens two columns",
            bench.onDuckDb(inputs::wideningCsv, this::loadWidening),
            "Waybill on the clean file",
            bench.onDuckDb(inputs::csv, bench.loadDuckDb()),
            new Job.Mark.Ratio(3)),
        Job.against(
                "Start-up: 10 rows to DuckDB",
                bench.onDuckDb(inputs::tenRowCsv, bench.loadDuckDb()),
                "a JVM that runs `select 1`",
                () -> PlainJdbc.time("jdbc:duckdb:", "select 1"),
                new Job.Mark.Ratio(2))
            .repeated(5),
        Job.against(
            "Start-up: the first, from a new installation",
            bench.onDuckDb(inputs::tenRowCsv, (csv, file) -> firstStart(csv, file, false)),
            "the same without the parsed classes, as under another Java",
            bench.onDuckDb(inputs::tenRowCsv, (csv, file) -> firstStart(csv, file, true)),
            new Job.Mark.Seconds(2)));
  }

  Job againstDefault(String name, Input.Maker input, double mark) {
    return Job.against(
        name,
        bench.onDuckDb(input, bench.loadDuckDb()),
        "`CREATE TABLE AS FROM 'file'`",
        bench.onDuckDb(
            input,
            (made, file) -> file.timeJdbc("CREATE TABLE lineitem AS FROM " + made.literal())),
        new Job.Mark.Ratio(mark));
  }

  private Measurement firstStart(Input csv, DuckDbFile file, boolean untuned) throws Exception {
    Path home = bench.scratch("installation");
    Folders.remove(home);
    Measurement.of(
        List.of(
            "cp",
            "-Rp",
            bench.launcher().resolveSibling("..").normalize().toString(),
            home.toString()));
    try {
      return Measurement.of(
          List.of(
              home.resolve("bin/waybill").toString(),
              "load",
              csv.file().toString(),
              "--to",
              file.path().toString(),
              "--table",
              "lineitem"),
          untuned ? Map.of("WAYBILL_CLASS_ARCHIVE", home.resolve("none").toString()) : Map.of());
    } finally {
      Folders.remove(home);
    }
  }

  private Measurement loadWidening(Input input, DuckDbFile file) throws Exception {
    Measurement measurement = bench.loadDuckDb().run(input, file);
    if (!file.value("SELECT count(*) FROM lineitem WHERE " + Inputs.WIDENING_ROW).equals("1")) {
      throw new IllegalStateException("the last row of " + input.file() + " was changed");
    }
    return measurement;
  }
}
