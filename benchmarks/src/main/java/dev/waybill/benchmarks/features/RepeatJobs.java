package dev.waybill.benchmarks.features;

import dev.waybill.benchmarks.harness.Bench;
import dev.waybill.benchmarks.harness.DuckDbFile;
import dev.waybill.benchmarks.harness.Input;
import dev.waybill.benchmarks.harness.Inputs;
import dev.waybill.benchmarks.harness.Job;
import dev.waybill.benchmarks.harness.Measurement;
import dev.waybill.benchmarks.harness.PlainJdbc;
import dev.waybill.benchmarks.harness.Postgres;
import dev.waybill.benchmarks.harness.Shape;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Loads that run again: a merge of a hundredth of the rows, and a cursor that finds nothing. */
public record RepeatJobs(Bench bench) {
  private static final String KEY = "l_orderkey,l_linenumber";
  private static final String ADD_KEY = "ALTER TABLE lineitem ADD PRIMARY KEY (" + KEY + ")";

  /** Spoils the rows of {@link #changes}, so that the checksum holds only after their merge. */
  private static final String SPOIL =
      """
      DELETE FROM lineitem WHERE l_partkey % 200 = 0;
      UPDATE lineitem SET l_comment = 'old' WHERE l_partkey % 200 = 100""";

  public List<Job> jobs() {
    Inputs inputs = bench.inputs();
    return List.of(
        Job.against(
            "Merge 1% into DuckDB",
            bench.onDuckDb(inputs::csv, this::mergeIntoDuckDb),
            "Waybill's full load",
            bench.onDuckDb(inputs::csv, bench.loadDuckDb()),
            new Job.Mark.Ratio(0.3)),
        Job.against(
            "Merge 1% into PostgreSQL, key indexed",
            bench.onPostgres(inputs::csv, Bench.Table.FULL, this::mergeIntoPostgres),
            "Waybill's full load of that table",
            bench.onPostgres(
                inputs::csv,
                Bench.Table.EMPTY,
                (csv, server) -> {
                  server.psql(ADD_KEY);
                  return bench.loadPostgres("--mode", "append").run(csv, server);
                }),
            new Job.Mark.Ratio(0.3)),
        Job.against(
            "Incremental run with nothing new, PostgreSQL to DuckDB",
            bench.onPostgres(inputs::csv, Bench.Table.FULL, this::findNothingNew),
            "Waybill's load of 10 rows",
            bench.onDuckDb(inputs::tenRowCsv, bench.loadDuckDb()),
            new Job.Mark.Ratio(3)));
  }

  private Measurement mergeIntoDuckDb(Input csv, DuckDbFile file) throws Exception {
    bench.loadDuckDb().run(csv, file);
    file.timeJdbc(SPOIL);
    return merge(csv, file.path().toString());
  }

  private Measurement mergeIntoPostgres(Input csv, Postgres server) throws Exception {
    server.psql(SPOIL, ADD_KEY, "VACUUM ANALYZE lineitem", "CHECKPOINT");
    return merge(csv, server.url());
  }

  private Measurement merge(Input csv, String target) throws Exception {
    Path changes = changes(csv);
    Measurement measurement =
        bench.load(changes.toString(), target, "--mode", "merge", "--key", KEY);
    Files.delete(changes);
    return measurement;
  }

  /** A hundredth of the rows, from all over the table. */
  private Path changes(Input csv) throws Exception {
    Path file = bench.scratch("changes.csv");
    PlainJdbc.time(
        "jdbc:duckdb:",
        "COPY (FROM read_csv(%s, all_varchar = true) WHERE l_partkey::BIGINT %% 100 = 0) TO %s"
            .formatted(csv.literal(), Input.literal(file)));
    return file;
  }

  private Measurement findNothingNew(Input csv, Postgres server) throws Exception {
    server.psql(ADD_KEY);
    DuckDbFile copy = new DuckDbFile(bench.scratch("copy.duckdb"));
    copy.delete();
    String[] options = {"--from-table", "lineitem", "--mode", "append", "--cursor", "l_orderkey"};
    bench.load(server.url(), copy.path().toString(), options);
    Measurement measurement = bench.load(server.url(), copy.path().toString(), options);
    csv.checksum().require(copy.value(Shape.LINEITEM.checksumQuery()));
    copy.delete();
    return measurement;
  }
}
