package dev.waybill.benchmarks.features;

import static java.util.stream.Collectors.joining;

import dev.waybill.benchmarks.harness.Bench;
import dev.waybill.benchmarks.harness.Job;
import dev.waybill.benchmarks.harness.Measurement;
import dev.waybill.benchmarks.harness.Postgres;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * {@code waybill migrate} into PostgreSQL, with indexes and foreign keys, against the tools that it
 * replaces.
 */
public final class MigrationJobs {

  private static final int ORDERS = 1_000_000;
  private static final int SMALL_ORDERS = 10_000;
  private static final int TABLES = 1000;
  private static final int ROWS_OF_TABLE = 100;
  private static final String COPY = "migrated";
  private static final String MANY = "many_migrated";
  private static final String COUNTS =
      """
      SELECT (SELECT count(*) FROM pg_indexes WHERE schemaname !~ '^(pg_|_waybill)'), (SELECT count(*) FROM pg_constraint WHERE contype = 'f')""";

  /** Moves a source into a database of the server. */
  private interface Tool {
    Measurement move(String source, String target) throws Exception;
  }

  /** Fills a source, and returns its location. */
  private interface Filling {
    String fill(ShopSchema shop) throws Exception;
  }

  private final Bench bench;
  private final ShopSchema large;
  private final ShopSchema small = new ShopSchema(SMALL_ORDERS);
  private final Set<String> filled = new HashSet<>();

  public MigrationJobs(Bench bench, BigDecimal scale) {
    this.bench = bench;
    large = new ShopSchema(scale.multiply(BigDecimal.valueOf(ORDERS)).intValue());
  }

  public List<Job> jobs() {
    Job.Trial command = trial(large, this::inPostgres, this::waybill);
    return List.of(
        Job.against(
                "Migrate PostgreSQL",
                command,
                "`pg_dump` piped into `psql`",
                trial(large, this::inPostgres, this::dump),
                new Job.Mark.Ratio(0.75))
            .alsoAgainst("pgcopydb", trial(large, this::inPostgres, this::pgcopydb)),
        againstPgloader("Migrate MariaDB", large, this::inMariaDb, new Job.Mark.Ratio(0.33)),
        againstPgloader("Migrate SQLite", large, this::inSqlite, new Job.Mark.Ratio(0.33)),
        Job.against(
            "Migrate 1,000 small tables",
            onManyTables(this::waybill),
            "`pg_dump` piped into `psql`",
            onManyTables(this::dump),
            new Job.Mark.Ratio(1.2)),
        Job.against(
            "Migrate a small PostgreSQL",
            trial(small, this::inPostgres, this::waybill),
            "`pg_dump` piped into `psql`",
            trial(small, this::inPostgres, this::dump),
            new Job.Mark.None()),
        againstPgloader("Migrate a small MariaDB", small, this::inMariaDb, new Job.Mark.None()),
        againstPgloader("Migrate a small SQLite", small, this::inSqlite, new Job.Mark.None()),
        Job.against(
            "Migrate through a pipeline",
            trial(
                large,
                this::inPostgres,
                (source, target) -> bench.pipeline("migrate", source, target, "")),
            "The command",
            command,
            new Job.Mark.None()),
        Job.against(
            "Migrate through the library",
            trial(
                large,
                this::inPostgres,
                (source, target) -> bench.library(LibraryMigration.class, source, target)),
            "The command",
            command,
            new Job.Mark.None()));
  }

  private Job againstPgloader(String name, ShopSchema shop, Filling source, Job.Mark mark) {
    return Job.against(
        name,
        trial(shop, source, this::waybill),
        "pgloader",
        trial(shop, source, this::pgloader),
        mark);
  }

  private Measurement waybill(String source, String target) throws Exception {
    return bench.waybill("migrate", source, "--to", target);
  }

  private Measurement dump(String source, String target) throws Exception {
    Postgres server = bench.postgres();
    return Measurement.ofPipeline(
        List.of(
            server.dumpCommand(source.substring(source.lastIndexOf('/') + 1)),
            server.psqlCommand(target)));
  }

  private Measurement pgcopydb(String source, String target) throws Exception {
    return Measurement.of(
        List.of(
            "pgcopydb",
            "clone",
            "--source",
            source,
            "--target",
            target,
            "--dir",
            bench.scratch("pgcopydb").toString(),
            "--restart"));
  }

  private Measurement pgloader(String source, String target) throws Exception {
    String from = source.replaceFirst("^mariadb:", "mysql:").replaceFirst("^sqlite:", "sqlite://");
    return Measurement.of(
        List.of("pgloader", "--root-dir", bench.scratch("pgloader") + "/", from, target));
  }

  private Job.Trial trial(ShopSchema shop, Filling source, Tool tool) {
    return () -> {
      String expected = query(inPostgres(shop), ShopSchema.checksum());
      Measurement measurement = timed(source.fill(shop), tool);
      String target = bench.postgres().url(COPY);
      require(expected, query(target, ShopSchema.checksum()));
      require(ShopSchema.INDEXES + "|" + ShopSchema.FOREIGN_KEYS, query(target, COUNTS));
      return measurement;
    };
  }

  private Measurement timed(String source, Tool tool) throws Exception {
    Postgres server = bench.postgres();
    server.psql("DROP DATABASE IF EXISTS " + COPY, "CREATE DATABASE " + COPY, "CHECKPOINT");
    return tool.move(source, server.url(COPY));
  }

  private String query(String url, String... statements) throws Exception {
    return Measurement.of(bench.postgres().psqlCommand(url, statements)).output();
  }

  private static void require(String expected, String found) {
    if (!found.equals(expected)) {
      throw new IllegalStateException("the copy has " + found + " in place of " + expected);
    }
  }

  private String inPostgres(ShopSchema shop) throws Exception {
    String database = "shop_" + shop.orders();
    String url = bench.postgres().url(database);
    if (filled.add(url)) {
      bench.postgres().psql("CREATE DATABASE " + database);
      query(
          url,
          "SET session_replication_role = replica",
          shop.script(ShopSchema.Dialect.POSTGRESQL),
          "VACUUM (FREEZE, ANALYZE)");
    }
    return url;
  }

  private String inMariaDb(ShopSchema shop) throws Exception {
    String database = "shop_" + shop.orders();
    String url = bench.mariaDb().url().replaceFirst("[^/]*$", database);
    if (filled.add(url)) {
      bench
          .mariaDb()
          .run(
              "CREATE DATABASE %1$s CHARACTER SET utf8mb4; USE %1$s; SET foreign_key_checks = 0; %2$s"
                  .formatted(database, shop.script(ShopSchema.Dialect.MARIADB)));
    }
    return url;
  }

  private String inSqlite(ShopSchema shop) throws Exception {
    Path file = bench.scratch("shop_" + shop.orders() + ".db");
    if (filled.add(file.toString())) {
      Files.createDirectories(file.getParent());
      Files.deleteIfExists(file);
      Measurement.of(
          List.of(
              "sqlite3",
              file.toString(),
              "BEGIN; " + shop.script(ShopSchema.Dialect.SQLITE) + " COMMIT"));
    }
    return "sqlite:" + file;
  }

  /** Each table has a sequence, a primary key, an index and a foreign key to the one before it. */
  private Job.Trial onManyTables(Tool tool) {
    return () -> {
      Postgres server = bench.postgres();
      String source = server.url(MANY);
      if (filled.add(source)) {
        server.psql("CREATE DATABASE " + MANY);
        query(
            source,
            """
            DO $$ BEGIN FOR i IN 1..%s LOOP
              EXECUTE format('CREATE TABLE t%%1$s (id serial PRIMARY KEY, parent int REFERENCES t%%2$s, name varchar(40) NOT NULL, amount numeric(10,2) DEFAULT 0, seen timestamptz);
                CREATE INDEX ON t%%1$s (name); INSERT INTO t%%1$s (parent, name, amount, seen) SELECT n, md5(n::text), n / 4.0, now() FROM generate_series(1, %s) n', i, greatest(1, i - 1));
              COMMIT;
            END LOOP; END $$"""
                .formatted(TABLES, ROWS_OF_TABLE),
            "VACUUM (FREEZE, ANALYZE)");
      }
      Measurement measurement = timed(source, tool);
      String rows =
          IntStream.rangeClosed(1, TABLES)
              .mapToObj("(SELECT count(name) FROM t%s)"::formatted)
              .collect(joining(" + ", "SELECT ", ""));
      require(String.valueOf(TABLES * ROWS_OF_TABLE), query(server.url(COPY), rows));
      require(2 * TABLES + "|" + TABLES, query(server.url(COPY), COUNTS));
      return measurement;
    };
  }
}
