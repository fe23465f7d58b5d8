package dev.waybill.benchmarks.grid;

import static java.util.stream.Collectors.joining;

import dev.waybill.benchmarks.harness.Bench;
import dev.waybill.benchmarks.harness.DuckDbFile;
import dev.waybill.benchmarks.harness.Input;
import dev.waybill.benchmarks.harness.Inputs;
import dev.waybill.benchmarks.harness.Job;
import dev.waybill.benchmarks.harness.Measurement;
import dev.waybill.benchmarks.harness.Postgres;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** A PostgreSQL database of many small tables, which all hold the same rows. */
final class ManyTablesJobs {
  private static final int TABLES = 400;

  /** 500 mixed rows. */
  private static final double TABLE = 1.0 / 6000;

  private static final String COPY = "many_copy";

  private final Cell cell;
  private final Bench bench;
  private final int tables;
  private final String database;
  private boolean filled;

  ManyTablesJobs(Cell cell) {
    this.cell = cell;
    this.bench = cell.bench();
    this.tables = (int) Math.round(TABLES * cell.size().share);
    this.database = "many_" + cell.shape().name().toLowerCase(Locale.ROOT) + "_" + tables;
  }

  List<Job> jobs() {
    return List.of(
        cell.job(
            "Many tables, PostgreSQL to PostgreSQL",
            onPostgres(
                (parquet, server) ->
                    bench.waybill("load", server.url(database), "--to", server.url(COPY))),
            "`pg_dump` piped into `psql`",
            onPostgres(
                (parquet, server) ->
                    Measurement.ofPipeline(
                        List.of(
                            server.dumpCommand(database), server.psqlCommand(server.url(COPY))))),
            cell.markIfLarge(1.2)),
        cell.job(
            "Many tables, PostgreSQL to DuckDB",
            onDuckDb(
                (parquet, file) ->
                    bench.waybill(
                        "load", bench.postgres().url(database), "--to", file.path().toString())),
            "DuckDB making them from a Parquet file",
            onDuckDb(
                (parquet, file) ->
                    file.timeJdbc(each("CREATE TABLE t%s AS FROM ", parquet.literal(), ";"))),
            cell.markIfLarge(1.2)));
  }

  private Job.Trial onPostgres(Bench.Step<Postgres> step) {
    return () -> {
      Input parquet = fill();
      Postgres server = bench.postgres();
      server.psql("DROP DATABASE IF EXISTS " + COPY, "CREATE DATABASE " + COPY, "CHECKPOINT");
      Measurement measurement = step.run(parquet, server);
      parquet
          .checksum()
          .require(
              Measurement.of(
                      server.psqlCommand(
                          server.url(COPY), cell.shape().checksumQueryOver(allRows())))
                  .output());
      return measurement;
    };
  }

  private Job.Trial onDuckDb(Bench.Step<DuckDbFile> step) {
    return bench.onDuckDb(
        this::fill,
        (parquet, file) -> {
          Measurement measurement = step.run(parquet, file);
          file.execute("CREATE VIEW lineitem AS " + allRows());
          return measurement;
        });
  }

  /** Returns the rows of one table, with the checksum of all. */
  private Input fill() throws Exception {
    Inputs inputs = bench.inputs().times(TABLE);
    if (!filled) {
      Postgres server = bench.postgres();
      server.psql("CREATE DATABASE " + database);
      Measurement.of(
          server.psqlCommand(
              server.url(database),
              cell.shape().createTable,
              Bench.copy(inputs.csv(cell.shape())),
              each("CREATE TABLE t%s AS ", "TABLE lineitem", ";"),
              "DROP TABLE lineitem",
              "VACUUM (FREEZE, ANALYZE)"));
      filled = true;
    }
    Input parquet = inputs.parquet(cell.shape());
    return parquet.expecting(parquet.checksum().times(tables));
  }

  private String allRows() {
    return each(
        "SELECT " + String.join(", ", cell.shape().summed) + " FROM t%s", "", " UNION ALL ");
  }

  private String each(String start, String end, String separator) {
    return IntStream.range(0, tables)
        .mapToObj(table -> start.formatted(table) + end)
        .collect(joining(separator));
  }
}
