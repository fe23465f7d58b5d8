package dev.waybill.benchmarks.grid;

import dev.waybill.benchmarks.harness.Bench;
import dev.waybill.benchmarks.harness.DuckDbFile;
import dev.waybill.benchmarks.harness.Input;
import dev.waybill.benchmarks.harness.Job;
import dev.waybill.benchmarks.harness.Measurement;
import dev.waybill.benchmarks.harness.PlainJdbc;
import dev.waybill.benchmarks.harness.Postgres;
import dev.waybill.benchmarks.harness.PostgresSource;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;

/** Copies out of PostgreSQL, against what psql can do. */
final class PostgresSourceJobs {
  private static final String DETOUR = "`psql` to CSV, then DuckDB";

  private final Cell cell;
  private final DuckDbCommand command;
  private final Bench bench;
  private final PostgresSource source;

  PostgresSourceJobs(Cell cell, DuckDbCommand command) {
    this.cell = cell;
    this.command = command;
    this.bench = cell.bench();
    this.source = bench.source(cell.inputs(), cell.shape());
  }

  List<Job> jobs() {
    return List.of(
        toParquet(),
        toDuckDb(),
        cell.job(
            "PostgreSQL to CSV",
            onCsv((input, file) -> source.load(file.toString())),
            PostgresTargetJobs.COPY,
            onCsv((input, file) -> export(file)),
            cell.markIfLarge(0.8)),
        cell.job(
            "PostgreSQL to PostgreSQL",
            bench.onPostgres(
                source::fill, Bench.Table.MISSING, (input, server) -> source.load(server.url())),
            "binary `psql` piped into `psql`",
            bench.onPostgres(source::fill, Bench.Table.MISSING, (input, server) -> pipe(server)),
            cell.markIfLarge(1.15)),
        cell.job(
            "`waybill verify`, PostgreSQL against DuckDB",
            this::verify,
            "one binary COPY, discarded",
            () -> Measurement.of(source.psql("\\copy lineitem TO '/dev/null' (FORMAT binary)")),
            cell.markIfLarge(1.1)));
  }

  private Job toParquet() {
    Job job =
        cell.job(
            "PostgreSQL to Parquet",
            bench.onParquet(source::fill, (input, file) -> source.load(file.toString())),
            DETOUR,
            bench.onParquet(source::fill, (input, file) -> detour("", csv -> copyTo(csv, file))),
            cell.markIfLarge(0.42));
    return command.addWithPostgresTo(
        job.alsoAgainst("two binary COPY streams, discarded", source::discardHalves),
        bench.onParquet(
            source::fill,
            (input, file) ->
                DuckDbCommand.time(
                    DuckDbCommand.IN_MEMORY, source.url(), copyTo("pg.lineitem", file))));
  }

  private Job toDuckDb() {
    String create = "CREATE TABLE lineitem AS FROM ";
    Job job =
        cell.job(
            "PostgreSQL to DuckDB",
            bench.onDuckDb(source::fill, (input, file) -> source.load(file.path().toString())),
            DETOUR,
            bench.onDuckDb(
                source::fill, (input, file) -> detour(file.path().toString(), csv -> create + csv)),
            cell.markIfLarge(0.45));
    return command.addWithPostgresTo(
        job,
        bench.onDuckDb(
            source::fill,
            (input, file) ->
                DuckDbCommand.time(file.path().toString(), source.url(), create + "pg.lineitem")));
  }

  private static String copyTo(String rows, Path file) {
    return "COPY (FROM %s) TO %s".formatted(rows, Input.literal(file));
  }

  private Job.Trial onCsv(Bench.Step<Path> step) {
    return bench.onFiles("target.csv", "%s", source::fill, step);
  }

  private Measurement export(Path file) throws Exception {
    return Measurement.of(
        source.psql("\\copy lineitem TO " + Input.literal(file) + " (FORMAT csv, HEADER)"));
  }

  private Measurement detour(String database, UnaryOperator<String> sqlOfCsv) throws Exception {
    Path file = bench.scratch("detour.csv");
    try {
      return export(file)
          .then(PlainJdbc.time("jdbc:duckdb:" + database, sqlOfCsv.apply(Input.literal(file))));
    } finally {
      Files.deleteIfExists(file);
    }
  }

  private Measurement pipe(Postgres server) throws Exception {
    return Measurement.ofPipeline(
        List.of(
            source.psql("\\copy lineitem TO pstdout (FORMAT binary)"),
            server.psqlCommand(
                server.url(),
                cell.shape().createTable,
                "\\copy lineitem FROM pstdin (FORMAT binary)")));
  }

  /** The command fails if it finds a difference. The copy is DuckDB's own work. */
  private Measurement verify() throws Exception {
    source.fill();
    Input copy =
        cell.inputs()
            .cached(
                cell.shape(),
                ".duckdb",
                file -> {
                  new DuckDbFile(file)
                      .execute("CREATE TABLE lineitem AS FROM " + cell.parquet().literal());
                  return cell.parquet().checksum();
                });
    return bench.waybill("verify", source.url(), "--to", copy.file().toString());
  }
}
