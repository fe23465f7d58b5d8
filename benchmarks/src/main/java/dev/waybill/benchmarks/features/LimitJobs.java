package dev.waybill.benchmarks.features;

import dev.waybill.benchmarks.harness.Bench;
import dev.waybill.benchmarks.harness.Halves;
import dev.waybill.benchmarks.harness.Input;
import dev.waybill.benchmarks.harness.Inputs;
import dev.waybill.benchmarks.harness.Job;
import dev.waybill.benchmarks.harness.PostgresSource;
import dev.waybill.benchmarks.harness.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The four main loads against the least that the work can take, and at ten times the size. */
public record LimitJobs(Bench bench) {
  public List<Job> jobs() {
    List<Job> jobs = new ArrayList<>();
    jobs.addAll(againstLimits());
    Inputs larger = bench.inputs().times(10);
    jobs.add(tenfold("CSV to DuckDB", Inputs::csv, larger, this::intoDuckDb));
    jobs.add(tenfold("CSV to PostgreSQL", Inputs::csv, larger, this::intoPostgres));
    jobs.add(tenfold("Parquet to PostgreSQL", Inputs::parquet, larger, this::intoPostgres));
    PostgresSource small = bench.source(bench.inputs(), Shape.LINEITEM);
    jobs.add(
        tenfold(
            "PostgreSQL to Parquet",
            toParquet(bench.source(larger, Shape.LINEITEM)),
            toParquet(small)));
    return jobs;
  }

  private List<Job> againstLimits() {
    Input.Maker csv = bench.inputs()::csv;
    Input.Maker parquet = bench.inputs()::parquet;
    PostgresSource source = bench.source(bench.inputs(), Shape.LINEITEM);
    String name = "Limit: ";
    return List.of(
        Job.against(
            name + "Parquet to PostgreSQL",
            intoPostgres(parquet),
            "two streams of ready-made binary COPY",
            Halves.binaryTrial(bench, csv),
            new Job.Mark.Ratio(1.4)),
        Job.against(
            name + "CSV to PostgreSQL",
            intoPostgres(csv),
            "two `psql \\copy` on pre-split halves",
            Halves.csvTrial(bench, csv),
            new Job.Mark.Ratio(1)),
        Job.against(
            name + "PostgreSQL to Parquet",
            toParquet(source),
            "two binary COPY streams, discarded",
            source::discardHalves,
            new Job.Mark.Ratio(1.5)),
        new DuckDbJobs(bench).againstDefault(name + "CSV to DuckDB", csv, 1.2));
  }

  private Job.Trial intoPostgres(Input.Maker input) {
    return bench.onPostgres(input, Bench.Table.MISSING, bench.loadPostgres());
  }

  private Job.Trial intoDuckDb(Input.Maker input) {
    return bench.onDuckDb(input, bench.loadDuckDb());
  }

  private Job.Trial toParquet(PostgresSource source) {
    return bench.onParquet(source::fill, (input, file) -> source.load(file.toString()));
  }

  private interface Format {
    Input of(Inputs inputs) throws Exception;
  }

  private Job tenfold(
      String name, Format format, Inputs larger, Function<Input.Maker, Job.Trial> load) {
    return tenfold(
        name, load.apply(() -> format.of(larger)), load.apply(() -> format.of(bench.inputs())));
  }

  /** A row may take 1.2 times as long. */
  private static Job tenfold(String name, Job.Trial larger, Job.Trial usual) {
    return Job.against(
        "Ten times the rows: " + name, larger, "a tenth of them", usual, new Job.Mark.Ratio(12));
  }
}
