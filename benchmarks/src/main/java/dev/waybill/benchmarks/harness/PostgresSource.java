package dev.waybill.benchmarks.harness;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A database whose one table is filled on first use, to be copied from. */
public final class PostgresSource {
  private final Bench bench;
  private final String database;
  private final Input.Maker csv;
  private @Nullable Input filled;

  public PostgresSource(Bench bench, String database, Input.Maker csv) {
    this.bench = bench;
    this.database = database;
    this.csv = csv;
  }

  /** Returns what the table holds. */
  public Input fill() throws Exception {
    if (filled == null) {
      Input input = csv.make();
      bench.postgres().psql("CREATE DATABASE " + database);
      Measurement.of(
          psql(
              input.shape().createTable,
              Bench.copy(input),
              "VACUUM (FREEZE, ANALYZE)",
              "CHECKPOINT"));
      filled = input;
    }
    return filled;
  }

  public String url() throws Exception {
    return bench.postgres().url(database);
  }

  public List<String> psql(String... statements) throws Exception {
    return bench.postgres().psqlCommand(url(), statements);
  }

  public Measurement load(String target) throws Exception {
    return bench.load(url(), target);
  }

  /** The pipe between the two carries nothing: it only starts them together. */
  public Measurement discardHalves() throws Exception {
    fill();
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
