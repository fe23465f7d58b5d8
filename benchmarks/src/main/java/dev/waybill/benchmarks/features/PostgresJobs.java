package dev.waybill.benchmarks.features;

import dev.waybill.benchmarks.harness.Bench;
import dev.waybill.benchmarks.harness.Inputs;
import dev.waybill.benchmarks.harness.Job;
import java.util.List;

/** Loads into PostgreSQL, against one {@code psql \copy} of the CSV file. */
public record PostgresJobs(Bench bench) {
  private static final String COPY = "`psql \\copy`";

  public List<Job> jobs() {
    Inputs inputs = bench.inputs();
    return List.of(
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
