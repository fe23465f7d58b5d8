package dev.waybill.benchmarks;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Copies into and out of MariaDB, against the {@code mariadb} client. */
final class MariaDbJobs {
  private static final String CHECKSUM =
      """
      SELECT concat_ws(' ', count(*), sum(l_orderkey), sum(CAST(l_extendedprice * 100 AS SIGNED)),
        sum(datediff(l_shipdate, '1970-01-01')), sum(char_length(l_comment)))
      FROM lineitem
      """;

  private final Inputs inputs;
  private final Path launcher;
  private final Path data;
  private @Nullable MariaDb server;

  MariaDbJobs(Inputs inputs, Path launcher, Path data) {
    this.inputs = inputs;
    this.launcher = launcher;
    this.data = data;
  }

  List<Job> jobs() {
    return List.of(
        Job.against(
            "Parquet to MariaDB",
            trial(inputs::parquet, this::load),
            "`mariadb`: `LOAD DATA LOCAL` of the CSV",
            trial(inputs::csv, MariaDbJobs::loadData),
            new Job.Mark.None()),
        Job.against(
            "MariaDB to Parquet",
            trial(inputs::csv, this::copy),
            "`mariadb --batch --quick` into a text file",
            trial(inputs::csv, this::export),
            new Job.Mark.None()));
  }

  /** A trial that starts without the table, and ends with it full. */
  private Job.Trial trial(Input.Maker maker, Bench.Step<MariaDb> step) {
    return () -> {
      if (server == null) {
        server = MariaDb.start();
      }
      Input input = maker.make();
      Measurement measurement = step.run(input, server);
      input.checksum().require(server.run(CHECKSUM).output());
      server.run("DROP TABLE lineitem");
      return measurement;
    };
  }

  private Measurement waybill(String source, String target) throws Exception {
    return Measurement.of(
        List.of(launcher.toString(), "load", source, "--to", target, "--table", "lineitem"));
  }

  private Measurement load(Input parquet, MariaDb into) throws Exception {
    return waybill(parquet.file().toString(), into.url());
  }

  private static Measurement loadData(Input csv, MariaDb into) throws Exception {
    return into.run(
        Inputs.CREATE_TABLE
            + "; LOAD DATA LOCAL INFILE "
            + csv.literal()
            + " INTO TABLE lineitem FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '\"' IGNORE 1 LINES");
  }

  private Measurement copy(Input csv, MariaDb from) throws Exception {
    loadData(csv, from);
    Path file = data.resolve("from-mariadb.parquet");
    Files.deleteIfExists(file);
    Measurement measurement = waybill(from.url(), file.toString());
    DuckDbFile judge = new DuckDbFile(data.resolve("judge.duckdb"));
    csv.checksum()
        .require(
            judge.value("WITH lineitem AS (FROM " + Input.literal(file) + ") " + Checksum.QUERY));
    judge.delete();
    Files.delete(file);
    return measurement;
  }

  private Measurement export(Input csv, MariaDb from) throws Exception {
    loadData(csv, from);
    Path file = data.resolve("from-mariadb.tsv");
    Measurement measurement = from.export("SELECT * FROM lineitem", file);
    try (Stream<String> lines = Files.lines(file)) {
      if (lines.count() != csv.checksum().rows()) {
        throw new IllegalStateException("the client did not write every row to " + file);
      }
    }
    Files.delete(file);
    return measurement;
  }
}
