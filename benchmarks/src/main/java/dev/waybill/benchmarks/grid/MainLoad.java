package dev.waybill.benchmarks.grid;

import dev.waybill.benchmarks.harness.Bench;
import dev.waybill.benchmarks.harness.Input;
import dev.waybill.benchmarks.harness.Job;
import dev.waybill.benchmarks.harness.Measurement;
import dev.waybill.benchmarks.harness.PostgresSource;
import java.util.List;
import java.util.function.Function;

/**
 * One of the four loads that users run most.
 *
 * @param trial prepares and checks a way to run it
 */
record MainLoad(String name, Function<Runner, Job.Trial> trial) {
  interface Runner {
    Measurement load(String source, String target) throws Exception;
  }

  static List<MainLoad> of(Cell cell) {
    Bench bench = cell.bench();
    PostgresSource source = bench.source(cell.inputs(), cell.shape());
    return List.of(
        new MainLoad(
            "CSV to DuckDB",
            runner ->
                bench.onDuckDb(
                    cell::csv,
                    (csv, file) -> runner.load(csv.file().toString(), file.path().toString()))),
        new MainLoad("CSV to PostgreSQL", runner -> intoPostgres(bench, cell::csv, runner)),
        new MainLoad("Parquet to PostgreSQL", runner -> intoPostgres(bench, cell::parquet, runner)),
        new MainLoad(
            "PostgreSQL to Parquet",
            runner ->
                bench.onParquet(
                    source::fill, (input, file) -> runner.load(source.url(), file.toString()))));
  }

  private static Job.Trial intoPostgres(Bench bench, Input.Maker input, Runner runner) {
    return bench.onPostgres(
        input,
        Bench.Table.MISSING,
        (file, server) -> runner.load(file.file().toString(), server.url()));
  }
}
