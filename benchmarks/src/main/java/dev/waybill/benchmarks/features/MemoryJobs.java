package dev.waybill.benchmarks.features;

import dev.waybill.benchmarks.harness.Bench;
import dev.waybill.benchmarks.harness.Input;
import dev.waybill.benchmarks.harness.Inputs;
import dev.waybill.benchmarks.harness.Job;
import dev.waybill.benchmarks.harness.Shape;
import java.util.ArrayList;
import java.util.List;

/** The peak resident memory of loads under a small {@code --memory}. */
public record MemoryJobs(Bench bench) {
  private static final String[] LIMIT = {"--memory", "512MB"};

  /** So many rows of 1 MB. Many more would be refused: the manual has the limits. */
  private static final String LONG_ROWS =
      """
      SELECT * REPLACE (array_to_string([md5(id || '.' || n) FOR n IN range(32768)], '') AS note)
      FROM (FROM %%s LIMIT %s)""";

  public List<Job> jobs() {
    Inputs inputs = bench.inputs();
    Inputs few = inputs.times(0.001);
    List<Job> jobs = new ArrayList<>();
    jobs.addAll(jobs("CSV", inputs::csv));
    jobs.addAll(jobs("Parquet", inputs::parquet));
    jobs.addAll(jobs("JSON Lines", inputs::jsonLines));
    jobs.addAll(jobs("CSV of 500 columns", () -> inputs.csv(Shape.WIDE)));
    jobs.addAll(jobs("Parquet of 500 columns", () -> inputs.parquet(Shape.WIDE)));
    jobs.addAll(
        jobs(
            "CSV with 300 rows of 1 MB",
            () -> few.derived(Shape.MIXED, "-long.csv", LONG_ROWS.formatted(300))));
    jobs.addAll(
        jobs(
            "Parquet with 100 rows of 1 MB",
            () -> few.derived(Shape.MIXED, "-long.parquet", LONG_ROWS.formatted(100))));
    return jobs;
  }

  private List<Job> jobs(String source, Input.Maker input) {
    return List.of(
        job(source + " into DuckDB", bench.onDuckDb(input, bench.loadDuckDb(LIMIT))),
        job(source + " into Parquet", bench.onParquet(input, bench.loadFiles(LIMIT))),
        job(
            source + " into PostgreSQL",
            bench.onPostgres(input, Bench.Table.MISSING, bench.loadPostgres(LIMIT))));
  }

  private static Job job(String name, Job.Trial trial) {
    return Job.alone("`--memory 512MB`: " + name, trial, new Job.Mark.Memory(1024));
  }
}
