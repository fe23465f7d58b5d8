package dev.waybill.benchmarks.features;

import dev.waybill.benchmarks.harness.Bench;
import dev.waybill.benchmarks.harness.Inputs;
import dev.waybill.benchmarks.harness.Job;
import java.util.List;

/** The peak resident memory of loads under a small {@code --memory}. */
public record MemoryJobs(Bench bench) {
  private static final String[] LIMIT = {"--memory", "512MB"};

  public List<Job> jobs() {
    Inputs inputs = bench.inputs();
    return List.of(
        job("CSV into DuckDB", bench.onDuckDb(inputs::csv, bench.loadDuckDb(LIMIT))),
        job("Parquet into DuckDB", bench.onDuckDb(inputs::parquet, bench.loadDuckDb(LIMIT))),
        job("JSON Lines into DuckDB", bench.onDuckDb(inputs::jsonLines, bench.loadDuckDb(LIMIT))),
        job(
            "CSV into PostgreSQL",
            bench.onPostgres(inputs::csv, Bench.Table.MISSING, bench.loadPostgres(LIMIT))),
        job(
            "Parquet into PostgreSQL",
            bench.onPostgres(inputs::parquet, Bench.Table.MISSING, bench.loadPostgres(LIMIT))));
  }

  private static Job job(String name, Job.Trial trial) {
    return Job.alone("`--memory 512MB`: " + name, trial, new Job.Mark.Memory(1024));
  }
}
