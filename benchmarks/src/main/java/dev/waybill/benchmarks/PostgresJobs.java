package dev.waybill.benchmarks;

import java.util.List;

/** Loads into PostgreSQL, against one {@code psql \copy} of the CSV file. */
record PostgresJobs(Bench bench) {
  private static final String COPY = "`psql \\copy`";

  List<Job> jobs() {
    Inputs inputs = bench.inputs();
    Job.Trial copyIntoNew =
        bench.onPostgres(
            inputs::csv,
            Bench.Table.MISSING,
            (csv, server) -> server.psql(Inputs.CREATE_TABLE, Bench.copy(csv)));
    return List.of(
        Job.against(
            "CSV to a new PostgreSQL table",
            bench.onPostgres(inputs::csv, Bench.Table.MISSING, bench.loadPostgres()),
            COPY,
            copyIntoNew,
            new Job.Mark.Ratio(0.75)),
        Job.against(
            "Parquet to a new PostgreSQL table",
            bench.onPostgres(inputs::parquet, Bench.Table.MISSING, bench.loadPostgres()),
            COPY + " of the CSV",
            copyIntoNew,
            new Job.Mark.Ratio(0.55)),
        Job.against(
            "Append CSV to a PostgreSQL table",
            bench.onPostgres(
                inputs::csv, Bench.Table.EMPTY, bench.loadPostgres("--mode", "append")),
            COPY,
            bench.onPostgres(
                inputs::csv, Bench.Table.EMPTY, (csv, server) -> server.psql(Bench.copy(csv))),
            new Job.Mark.Ratio(0.85)),
        Job.against(
            "Replace a PostgreSQL table from CSV",
            bench.onPostgres(
                inputs::csv, Bench.Table.FULL, bench.loadPostgres("--mode", "replace")),
            "`DELETE` and " + COPY,
            bench.onPostgres(
                inputs::csv,
                Bench.Table.FULL,
                (csv, server) ->
                    server.psql("BEGIN", "DELETE FROM lineitem", Bench.copy(csv), "COMMIT")),
            new Job.Mark.None()));
  }
}
