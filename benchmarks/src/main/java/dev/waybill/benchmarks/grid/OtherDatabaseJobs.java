package dev.waybill.benchmarks.grid;

import dev.waybill.benchmarks.harness.Bench;
import dev.waybill.benchmarks.harness.Checksum;
import dev.waybill.benchmarks.harness.Input;
import dev.waybill.benchmarks.harness.Inputs;
import dev.waybill.benchmarks.harness.Job;
import dev.waybill.benchmarks.harness.Measurement;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** SQLite and MariaDB, against their own clients. */
record OtherDatabaseJobs(Cell cell) {
  List<Job> jobs() {
    Bench bench = cell.bench();
    Input.Maker csv = new GridFiles(cell)::third;
    return List.of(
        cell.job(
            "CSV to SQLite",
            onSqlite(csv, (input, file) -> bench.load(input.file().toString(), "sqlite:" + file)),
            "`sqlite3 .import`",
            onSqlite(
                csv,
                (input, file) ->
                    sqlite(
                        file,
                        input.shape().createTable,
                        ".import --csv --skip 1 " + input.literal() + " lineitem")),
            cell.markIfLarge(0.8)),
        cell.job(
            "SQLite to Parquet",
            bench.onParquet(
                this::sqliteFile,
                (input, file) -> bench.load("sqlite:" + input.file(), file.toString())),
            "`sqlite3 -csv`",
            bench.onFiles(
                "target.csv",
                "%s",
                this::sqliteFile,
                (input, file) ->
                    Measurement.into(
                        file,
                        List.of(
                            "sqlite3",
                            "-csv",
                            "-header",
                            input.file().toString(),
                            "SELECT * FROM lineitem"))),
            cell.markIfLarge(0.5)),
        cell.job(
            "CSV to MariaDB",
            bench.onMariaDb(
                csv, (input, server) -> bench.load(input.file().toString(), server.url())),
            "`LOAD DATA LOCAL`",
            bench.onMariaDb(csv, (input, server) -> server.loadData(input)),
            cell.markIfLarge(0.8)));
  }

  private Job.Trial onSqlite(Input.Maker maker, Bench.Step<Path> step) {
    Path file = cell.bench().scratch("target.sqlite");
    return () -> {
      Input input = maker.make();
      Files.deleteIfExists(file);
      Measurement measurement = step.run(input, file);
      input
          .checksum()
          .require(sqlite(file, input.shape().checksumQuery(Checksum.Dialect.SQLITE)).output());
      Files.delete(file);
      return measurement;
    };
  }

  /** Waybill makes it, as {@code .import} would store empty text for each NULL. */
  private Input sqliteFile() throws Exception {
    Inputs inputs = cell.inputs(GridFiles.THIRD);
    return inputs.cached(
        cell.shape(),
        ".sqlite",
        file -> {
          Input parquet = inputs.parquet(cell.shape());
          cell.bench().load(parquet.file().toString(), "sqlite:" + file);
          return parquet.checksum();
        });
  }

  private static Measurement sqlite(Path file, String... commands) throws Exception {
    List<String> command = new ArrayList<>(List.of("sqlite3", "-bail", file.toString()));
    command.addAll(List.of(commands));
    return Measurement.of(command);
  }
}
