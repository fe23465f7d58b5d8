package dev.waybill.benchmarks.grid;

import dev.waybill.benchmarks.harness.Bench;
import dev.waybill.benchmarks.harness.Halves;
import dev.waybill.benchmarks.harness.Input;
import dev.waybill.benchmarks.harness.Job;
import dev.waybill.benchmarks.harness.Measurement;
import dev.waybill.benchmarks.harness.Postgres;
import java.util.List;

/** Files into PostgreSQL, against psql. */
record PostgresTargetJobs(Cell cell, DuckDbCommand command) {
  static final String COPY = "`psql \\copy`";

  private static final String ADD_INDEXES =
      """
      ALTER TABLE lineitem ADD PRIMARY KEY (id); CREATE INDEX by_store ON lineitem (store);
      CREATE INDEX by_time ON lineitem (created)""";

  private static final String DROP_INDEXES =
      "ALTER TABLE lineitem DROP CONSTRAINT lineitem_pkey; DROP INDEX by_store, by_time";

  List<Job> jobs() {
    return List.of(
        toNewTable("CSV to PostgreSQL", cell::csv, COPY, cell.marks(0.35, 3.5)),
        toNewTable(
                "Parquet to PostgreSQL",
                cell::parquet,
                COPY + " of the CSV",
                cell.markIfLarge(0.33))
            .alsoAgainst(
                "two ready-made binary COPY streams", Halves.binaryTrial(cell.bench(), cell::csv)),
        cell.job(
            "`--truncate` into PostgreSQL with 3 indexes",
            onIndexedTable(cell.bench().loadPostgres("--mode", "replace", "--truncate")),
            "`psql`: drop the indexes, `COPY FREEZE`, build them",
            onIndexedTable(
                (csv, server) ->
                    server.psql(
                        "BEGIN",
                        DROP_INDEXES,
                        "TRUNCATE lineitem",
                        Bench.copy(csv).replace("HEADER)", "HEADER, FREEZE)"),
                        ADD_INDEXES,
                        "COMMIT")),
            cell.markIfLarge(0.85)));
  }

  private Job.Trial psqlCopy() {
    return cell.bench()
        .onPostgres(
            cell::csv,
            Bench.Table.MISSING,
            (csv, server) -> server.psql(csv.shape().createTable, Bench.copy(csv)));
  }

  private Job toNewTable(String name, Input.Maker input, String baselineName, Job.Mark mark) {
    Bench bench = cell.bench();
    return command.addWithPostgresTo(
        cell.job(
            name,
            bench.onPostgres(input, Bench.Table.MISSING, bench.loadPostgres()),
            baselineName,
            psqlCopy(),
            mark),
        bench.onPostgres(
            input,
            Bench.Table.MISSING,
            (file, server) ->
                DuckDbCommand.time(
                    DuckDbCommand.IN_MEMORY,
                    server.url(),
                    "CREATE TABLE pg.lineitem AS FROM " + file.literal())));
  }

  /** The table starts with one row, which the checksum would show if it stayed. */
  private Job.Trial onIndexedTable(Bench.Step<Postgres> step) {
    return cell.bench()
        .onPostgres(
            new GridFiles(cell)::third,
            Bench.Table.EMPTY,
            (csv, server) -> {
              server.psql("INSERT INTO lineitem (id) VALUES (-1)", ADD_INDEXES);
              Measurement measurement = step.run(csv, server);
              String indexes =
                  server
                      .psql(
                          "SELECT count(*) FROM pg_index WHERE indrelid = 'lineitem'::regclass AND indisvalid")
                      .output();
              if (!indexes.equals("3")) {
                throw new IllegalStateException("the table has " + indexes + " of its 3 indexes");
              }
              return measurement;
            });
  }
}
