package dev.waybill.benchmarks;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Copies out of PostgreSQL, against what psql can do. */
final class PostgresSourceJobs {
  private static final String DATABASE = "source";
  private static final String DETOUR = "`psql \\copy` to CSV, then DuckDB";

  private final Bench bench;
  private @Nullable Input filled;

  PostgresSourceJobs(Bench bench) {
    this.bench = bench;
  }

  List<Job> jobs() {
    Job.Trial toParquet = bench.onParquet(this::source, (input, file) -> load(file.toString()));
    return List.of(
        Job.against(
            "PostgreSQL to Parquet",
            toParquet,
            DETOUR,
            bench.onParquet(
                this::source,
                (input, file) ->
                    detour(
                        "jdbc:duckdb:",
                        csv -> "COPY (FROM %s) TO %s".formatted(csv, Input.literal(file)))),
            new Job.Mark.Ratio(0.62)),
        Job.against(
            "PostgreSQL to Parquet, against the server's limit",
            toParquet,
            "two binary COPY streams, discarded",
            this::discardHalves,
            new Job.Mark.None()),
        Job.against(
            "PostgreSQL to DuckDB",
            bench.onDuckDb(this::source, (input, file) -> load(file.path().toString())),
            DETOUR,
            bench.onDuckDb(
                this::source,
                (input, file) ->
                    detour(
                        "jdbc:duckdb:" + file.path(),
                        csv -> "CREATE TABLE lineitem AS FROM " + csv)),
            new Job.Mark.Ratio(0.8)),
        Job.against(
            "PostgreSQL to PostgreSQL",
            bench.onPostgres(
                this::source, Bench.Table.MISSING, (input, server) -> load(server.url())),
            "a binary `psql \\copy` piped into another",
            bench.onPostgres(this::source, Bench.Table.MISSING, (input, server) -> pipe(server)),
            new Job.Mark.Ratio(1)));
  }

  /** Fills the source's table on first use. */
  private Input source() throws Exception {
    if (filled == null) {
      Input csv = bench.inputs().csv();
      bench.postgres().psql("CREATE DATABASE " + DATABASE);
      Measurement.of(
          psql(Inputs.CREATE_TABLE, Bench.copy(csv), "VACUUM (FREEZE, ANALYZE)", "CHECKPOINT"));
      filled = csv;
    }
    return filled;
  }

  private List<String> psql(String... statements) throws Exception {
    Postgres server = bench.postgres();
    return server.psqlCommand(server.url(DATABASE), statements);
  }

  private Measurement load(String target) throws Exception {
    return bench.load(bench.postgres().url(DATABASE), target);
  }

  private Measurement detour(String duckDb, UnaryOperator<String> sqlOfCsv) throws Exception {
    Path file = bench.scratch("detour.csv");
    String csv = Input.literal(file);
    try {
      return Measurement.of(psql("\\copy lineitem TO " + csv + " (FORMAT csv, HEADER)"))
          .then(PlainJdbc.time(duckDb, sqlOfCsv.apply(csv)));
    } finally {
      Files.deleteIfExists(file);
    }
  }

  private Measurement pipe(Postgres server) throws Exception {
    return Measurement.ofPipeline(
        List.of(
            psql("\\copy lineitem TO pstdout (FORMAT binary)"),
            server.psqlCommand(
                server.url(), Inputs.CREATE_TABLE, "\\copy lineitem FROM pstdin (FORMAT binary)")));
  }

  /** The pipe between the two carries nothing: it only starts them together. */
  private Measurement discardHalves() throws Exception {
    source();
    String page =
        Measurement.of(
                psql(
                    "SELECT pg_relation_size('lineitem') / current_setting('block_size')::int / 2"))
            .output();
    String half =
        "\\copy (SELECT * FROM lineitem WHERE ctid %s '(%s,0)') TO '/dev/null' (FORMAT binary)";
    return Measurement.ofPipeline(
        List.of(psql(half.formatted("<", page)), psql(half.formatted(">=", page))));
  }
}
