package dev.waybill.benchmarks.features;

import dev.waybill.Load;
import dev.waybill.benchmarks.harness.Bench;
import dev.waybill.benchmarks.harness.DuckDbFile;
import dev.waybill.benchmarks.harness.Folders;
import dev.waybill.benchmarks.harness.Job;
import dev.waybill.benchmarks.harness.Measurement;
import dev.waybill.benchmarks.harness.PlainJdbc;
import dev.waybill.benchmarks.harness.Shape;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/** Change capture from PostgreSQL: catching up with a backlog, and the lag while following. */
public final class LogJobs {
  private static final String SUBSCRIPTION = "a native subscription";
  private static final Duration FOLLOWED = Duration.ofSeconds(40);

  /** Runs a sync, given its source and its target. */
  private interface Way {
    Measurement run(String source, String target) throws Exception;
  }

  private final Bench bench;
  private final LoggedTable table;
  private final DuckDbFile file;
  private List<Double> lags = List.of();

  public LogJobs(Bench bench, BigDecimal scale) {
    this.bench = bench;
    table = new LoggedTable(bench, scale);
    file = new DuckDbFile(bench.scratch("log.duckdb"));
  }

  public List<Job> jobs() {
    Job.Mark none = new Job.Mark.None();
    Job.Trial duckDb = () -> intoDuckDb(this::command, table.backlog());
    Way pipeline = (from, to) -> bench.pipeline("sync", from, to, ", log: true");
    Way library = (from, to) -> bench.library(Program.class, from, to);
    Way limited =
        (from, to) -> bench.waybill("sync", from, "--to", to, "--log", "--memory", "512MB");
    return List.of(
        Job.against(
            "Log: into DuckDB", duckDb, SUBSCRIPTION, this::subscription, new Job.Mark.Ratio(0.75)),
        Job.against(
            "Log: into DuckLake",
            this::intoLake,
            SUBSCRIPTION,
            this::subscription,
            new Job.Mark.Ratio(0.75)),
        Job.against(
            "Log: into PostgreSQL",
            this::intoPostgres,
            SUBSCRIPTION,
            this::subscription,
            new Job.Mark.Ratio(1)),
        Job.against(
            "Log: against Debezium",
            duckDb,
            "Debezium embedded, discarding",
            this::debezium,
            new Job.Mark.Ratio(0.25)),
        Job.against(
            "Log: through a pipeline",
            () -> intoDuckDb(pipeline, table.backlog()),
            "the command",
            duckDb,
            none),
        Job.against(
            "Log: through the library",
            () -> intoDuckDb(library, table.backlog()),
            "the command",
            duckDb,
            none),
        Job.alone("Log: a thousand changes", () -> intoDuckDb(this::command, 1000), none),
        Job.alone(
            "Log: lag at 5,000 changes a second, median", () -> lag(0.5), new Job.Mark.Seconds(2)),
        Job.alone(
            "Log: lag at 5,000 changes a second, 99th percentile",
            () -> lag(0.99),
            new Job.Mark.Seconds(2)),
        Job.alone(
            "Log: `--memory 512MB`, ten times the backlog",
            () -> intoDuckDb(limited, 10 * table.backlog()),
            new Job.Mark.Memory(1024)));
  }

  private Measurement command(String from, String to) throws Exception {
    return bench.waybill("sync", from, "--to", to, "--log");
  }

  private Measurement catchUp(Way way, String target, long changes) throws Exception {
    table.reset();
    way.run(table.url(), target);
    table.change(changes);
    return way.run(table.url(), target);
  }

  private Measurement intoDuckDb(Way way, long changes) throws Exception {
    file.delete();
    Measurement measurement = catchUp(way, file.path().toString(), changes);
    table.requireChecksum(file.value(Shape.MIXED.checksumQuery()));
    return measurement;
  }

  private Measurement intoLake() throws Exception {
    Path folder = bench.scratch("log-lake");
    Folders.remove(folder);
    String lake = "ducklake:" + Files.createDirectories(folder).resolve("copy.ducklake");
    Measurement measurement = catchUp(this::command, lake, table.backlog());
    String output =
        bench
            .waybill("query", lake, Shape.MIXED.checksumQuery(), "--format", "csv", "--quiet")
            .output();
    table.requireChecksum(output.substring(output.lastIndexOf('\n') + 1));
    return measurement;
  }

  /** A new database in a second server, whose table has the source's primary key. */
  private String secondServer() throws Exception {
    bench.postgres().psql("DROP DATABASE IF EXISTS copy WITH (FORCE)", "CREATE DATABASE copy");
    inCopy(Shape.MIXED.createTable, "ALTER TABLE lineitem ADD PRIMARY KEY (id)");
    return bench.postgres().url("copy");
  }

  private Measurement inCopy(String... statements) throws Exception {
    return Measurement.of(bench.postgres().psqlCommand(bench.postgres().url("copy"), statements));
  }

  private Measurement intoPostgres() throws Exception {
    table.reset();
    String copy = secondServer();
    command(table.url(), copy);
    changeAndSettle();
    Measurement measurement = command(table.url(), copy);
    table.requireChecksum(inCopy(Shape.MIXED.checksumQuery()).output());
    return measurement;
  }

  private void changeAndSettle() throws Exception {
    inCopy("VACUUM ANALYZE", "CHECKPOINT");
    table.change(table.backlog());
  }

  private Measurement subscription() throws Exception {
    table.reset();
    secondServer();
    table.psql("CREATE PUBLICATION copy FOR TABLE lineitem");
    inCopy(
        "CREATE SUBSCRIPTION copy CONNECTION '%s' PUBLICATION copy WITH (binary)"
            .formatted(table.url()),
        await("pg_subscription_rel WHERE srsubstate = 'r'"),
        "ALTER SUBSCRIPTION copy DISABLE");
    changeAndSettle();
    String last = table.psql("SELECT max(id) FROM lineitem").output();
    Measurement measurement =
        inCopy("ALTER SUBSCRIPTION copy ENABLE", await("lineitem WHERE id = " + last));
    table.requireChecksum(inCopy(Shape.MIXED.checksumQuery()).output());
    inCopy("DROP SUBSCRIPTION copy");
    return measurement;
  }

  private static String await(String rows) {
    return "DO $$ BEGIN WHILE NOT EXISTS (SELECT FROM %s) LOOP PERFORM pg_sleep(0.02); COMMIT; END LOOP; END $$"
        .formatted(rows);
  }

  private Measurement debezium() throws Exception {
    Path jars = bench.scratch("debezium");
    if (!Files.exists(jars)) {
      Measurement.of(
          List.of(
              "mvn",
              "-B",
              "-q",
              "-f",
              "benchmarks/debezium/pom.xml",
              "dependency:copy-dependencies",
              "-DincludeScope=runtime",
              "-DoutputDirectory=" + jars));
    }
    table.reset();
    table.psql(
        "CREATE PUBLICATION copy FOR TABLE lineitem",
        "SELECT pg_create_logical_replication_slot('copy', 'pgoutput')");
    table.change(table.backlog());
    return Measurement.of(
        PlainJdbc.java(
            List.of(),
            List.of(jars.resolve("*")),
            DebeziumDiscard.class,
            Integer.toString(table.server().port()),
            LoggedTable.DATABASE,
            "copy",
            Long.toString(table.backlog())));
  }

  /** Over the commits, each with the lag of its oldest change. One run serves every share. */
  private Measurement lag(double share) throws Exception {
    if (lags.isEmpty()) {
      lags = follow();
    }
    return new Measurement(lags.get((int) Math.ceil(share * lags.size()) - 1), 0, 0, "");
  }

  private List<Double> follow() throws Exception {
    table.reset();
    file.delete();
    command(table.url(), file.path().toString());
    Path lines = bench.scratch("log.jsonl");
    Process follower =
        new ProcessBuilder(
                bench.launcher().toString(),
                "sync",
                table.url(),
                "--to",
                file.path().toString(),
                "--log",
                "--follow",
                "--json")
            .redirectOutput(lines.toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try {
      while (Files.size(lines) == 0 && follower.isAlive()) {
        Thread.sleep(20);
      }
      table.changeFor(FOLLOWED);
      Thread.sleep(3000);
    } finally {
      follower.destroy();
      follower.waitFor();
    }
    table.requireChecksum(file.value(Shape.MIXED.checksumQuery()));
    return Pattern.compile("\"lag_seconds\":([\\d.]+)")
        .matcher(Files.readString(lines))
        .results()
        .map(lag -> Double.valueOf(lag.group(1)))
        .sorted()
        .toList();
  }

  /** A user's program that runs one sync. */
  public static final class Program {
    private Program() {}

    /** Takes the source and the target. */
    public static void main(String[] arguments) {
      Load.from(arguments[0]).to(arguments[1]).log().run();
    }
  }
}
