package dev.waybill.benchmarks.features;

import dev.waybill.benchmarks.harness.Bench;
import dev.waybill.benchmarks.harness.Input;
import dev.waybill.benchmarks.harness.Job;
import java.util.List;

/** Loads with {@code --verify values}, against the same loads without. */
public record VerifyJobs(Bench bench) {
  private static final String[] VERIFY = {"--verify", "values"};
  private static final String WITHOUT = "the same load without it";
  private static final Job.Mark MARK = new Job.Mark.Ratio(1.25);

  public List<Job> jobs() {
    Input.Maker csv = bench.inputs()::csv;
    return List.of(
        Job.against(
            "`--verify values` of CSV into DuckDB",
            bench.onDuckDb(csv, bench.loadDuckDb(VERIFY)),
            WITHOUT,
            bench.onDuckDb(csv, bench.loadDuckDb()),
            MARK),
        Job.against(
            "`--verify values` of CSV into Parquet",
            bench.onParquet(csv, bench.loadFiles(VERIFY)),
            WITHOUT,
            bench.onParquet(csv, bench.loadFiles()),
            MARK));
  }
}
