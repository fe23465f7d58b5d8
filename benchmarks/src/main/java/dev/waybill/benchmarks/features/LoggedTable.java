package dev.waybill.benchmarks.features;

import dev.waybill.benchmarks.harness.Bench;
import dev.waybill.benchmarks.harness.Checksum;
import dev.waybill.benchmarks.harness.Measurement;
import dev.waybill.benchmarks.harness.Postgres;
import dev.waybill.benchmarks.harness.Shape;
import java.math.BigDecimal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A table of a million mixed rows on a server with a logical log, and the changes to it. */
final class LoggedTable {
  static final String DATABASE = "logged";

  /**
   * Each transaction inserts six rows in ten, updates three and deletes one. A multiple of a large
   * prime spreads those over the table, and the deletes take the rows that are never updated.
   */
  private static final String CHANGES =
      """
      DO $$ DECLARE started timestamptz := clock_timestamp(); BEGIN FOR t IN 0..%2$s - 1 LOOP
        INSERT INTO lineitem SELECT %1$s + n, %5$s
          FROM generate_series(t * %3$s * 6, (t + 1) * %3$s * 6 - 1) AS n JOIN lineitem ON id = n::bigint %% (%1$s / 2) * 2;
        UPDATE lineitem SET amount = amount + 1 WHERE id = ANY (ARRAY(
          SELECT n::bigint * 1000003 %% (%1$s / 2) * 2 FROM generate_series(t * %3$s * 3, (t + 1) * %3$s * 3 - 1) AS n));
        DELETE FROM lineitem WHERE id = ANY (ARRAY(
          SELECT n::bigint * 1000003 %% (%1$s / 2) * 2 + 1 FROM generate_series(t * %3$s, (t + 1) * %3$s - 1) AS n));
        COMMIT;
        PERFORM pg_sleep_until(started + (t + 1) * interval '%4$s ms');
      END LOOP; END $$""";

  private static final String OTHER_COLUMNS =
      "session, created, store, account, amount, fee, weight, distance, due, closed, items, note";

  private final Bench bench;
  private final long rows;
  private @Nullable Postgres server;

  LoggedTable(Bench bench, BigDecimal scale) {
    this.bench = bench;
    rows = scale.movePointRight(6).longValue();
  }

  /** As many as it has rows at first. */
  long backlog() {
    return rows;
  }

  Postgres server() throws Exception {
    if (server == null) {
      server = Postgres.start("-c wal_level=logical");
      server.psql("CREATE DATABASE start");
      Measurement.of(
          server.psqlCommand(
              server.url("start"),
              Shape.MIXED.createTable,
              Bench.copy(bench.inputs().times(1.0 / 3).csv(Shape.MIXED)),
              "ALTER TABLE lineitem ADD PRIMARY KEY (id)",
              "VACUUM (FREEZE, ANALYZE)"));
    }
    return server;
  }

  String url() throws Exception {
    return server().url(DATABASE);
  }

  /** Takes the table back to its start, without slots or publications. */
  void reset() throws Exception {
    server()
        .psql(
            "DROP DATABASE IF EXISTS " + DATABASE + " WITH (FORCE)",
            "CREATE DATABASE " + DATABASE + " TEMPLATE start STRATEGY file_copy");
  }

  Measurement psql(String... statements) throws Exception {
    return Measurement.of(server().psqlCommand(url(), statements));
  }

  /** Makes so many changes in transactions of a thousand, as fast as the server can. */
  void change(long changes) throws Exception {
    psql(CHANGES.formatted(rows, Math.max(1, changes / 1000), 100, 0, OTHER_COLUMNS), "CHECKPOINT");
  }

  /** Makes 5,000 changes a second, in transactions of fifty. */
  void changeFor(Duration time) throws Exception {
    psql(CHANGES.formatted(rows, time.toMillis() / 10, 5, 10, OTHER_COLUMNS));
  }

  void requireChecksum(String copied) throws Exception {
    Checksum.parse(psql(Shape.MIXED.checksumQuery()).output()).require(copied);
  }
}
