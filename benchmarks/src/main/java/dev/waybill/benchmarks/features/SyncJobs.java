package dev.waybill.benchmarks.features;

import dev.waybill.Load;
import dev.waybill.benchmarks.harness.Bench;
import dev.waybill.benchmarks.harness.Checksum;
import dev.waybill.benchmarks.harness.DuckDbFile;
import dev.waybill.benchmarks.harness.Job;
import dev.waybill.benchmarks.harness.Measurement;
import dev.waybill.benchmarks.harness.PostgresSource;
import dev.waybill.benchmarks.harness.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Later runs of a sync from PostgreSQL into DuckDB, of the mixed shape with a primary key. */
public final class SyncJobs {
  private static final String FULL_LOAD = "Waybill's full load";

  /** Half a percent of the rows is changed and as many are deleted, all over the table. */
  private static final String[] NIGHT = {
    "UPDATE lineitem SET amount = amount + 1 WHERE random() < 0.005",
    "DELETE FROM lineitem WHERE random() < 0.005",
    // The first reader after a change tidies its pages, which should be neither of the two.
    "SELECT sum(amount) FROM lineitem",
    "CHECKPOINT"
  };

  /** Runs a sync, given its source and its target. */
  private interface Way {
    Measurement run(String source, String target) throws Exception;
  }

  private final Bench bench;
  private final String size;
  private final boolean isLarge;
  private final PostgresSource source;
  private final DuckDbFile copy;
  private boolean isReady;

  private SyncJobs(Bench bench, String size, double share) {
    this.bench = bench;
    this.size = size;
    isLarge = share == 1;
    source =
        new PostgresSource(
            bench, "sync_" + size, () -> bench.inputs().times(share).csv(Shape.MIXED));
    copy = new DuckDbFile(bench.scratch("sync-" + size + ".duckdb"));
  }

  public static List<Job> jobs(Bench bench) {
    return Stream.of(new SyncJobs(bench, "large", 1), new SyncJobs(bench, "small", 1.0 / 60))
        .flatMap(size -> size.jobs().stream())
        .toList();
  }

  private List<Job> jobs() {
    Way command = (from, to) -> bench.waybill("sync", from, "--to", to);
    Way limited = (from, to) -> bench.waybill("sync", from, "--to", to, "--memory", "512MB");
    Job.Trial fullLoad = () -> anew(bench::load);
    Job.Trial night = () -> afterNight(command);
    List<Job> jobs =
        new ArrayList<>(
            List.of(
                Job.against(
                    name("first run"),
                    () -> anew(command),
                    FULL_LOAD,
                    fullLoad,
                    new Job.Mark.None()),
                Job.against(
                    name("nothing changed"),
                    () -> checked(command, copy),
                    FULL_LOAD,
                    fullLoad,
                    mark(0.3)),
                Job.against(name("1% changed or deleted"), night, FULL_LOAD, fullLoad, mark(0.5)),
                Job.against(
                    name("1% through a pipeline"),
                    () -> afterNight(this::pipeline),
                    "the command",
                    night,
                    new Job.Mark.None()),
                Job.against(
                    name("1% through the library"),
                    () -> afterNight(this::library),
                    "the command",
                    night,
                    new Job.Mark.None())));
    if (isLarge) {
      Job.Mark bounded = new Job.Mark.Memory(1024);
      jobs.add(
          Job.alone(
              "`--memory 512MB`: a sync with 1% changed", () -> afterNight(limited), bounded));
      jobs.add(
          Job.alone(
              "`--memory 512MB`: a sync that compares all rows",
              () -> {
                prepare();
                bench.waybill("state", copy.path().toString(), "--table", "lineitem", "--reset");
                return afterNight(limited);
              },
              bounded));
    }
    return jobs;
  }

  private String name(String job) {
    return "Sync, %s: %s".formatted(size, job);
  }

  private Job.Mark mark(double ratio) {
    return isLarge ? new Job.Mark.Ratio(ratio) : new Job.Mark.None();
  }

  private void prepare() throws Exception {
    if (!isReady) {
      source.fill();
      Measurement.of(source.psql("ALTER TABLE lineitem ADD PRIMARY KEY (id)", "CHECKPOINT"));
      copy.delete();
      bench.waybill("sync", source.url(), "--to", copy.path().toString());
      isReady = true;
    }
  }

  private Measurement anew(Way way) throws Exception {
    DuckDbFile fresh = new DuckDbFile(bench.scratch("sync-new.duckdb"));
    fresh.delete();
    Measurement measurement = checked(way, fresh);
    fresh.delete();
    return measurement;
  }

  private Measurement afterNight(Way way) throws Exception {
    prepare();
    Measurement.of(source.psql(NIGHT));
    return checked(way, copy);
  }

  private Measurement checked(Way way, DuckDbFile target) throws Exception {
    prepare();
    Measurement measurement = way.run(source.url(), target.path().toString());
    String sums = Shape.MIXED.checksumQuery();
    Checksum.parse(Measurement.of(source.psql(sums)).output()).require(target.value(sums));
    return measurement;
  }

  private Measurement pipeline(String from, String to) throws Exception {
    return bench.pipeline("sync", from, to, "");
  }

  private Measurement library(String from, String to) throws Exception {
    return bench.library(Program.class, from, to);
  }

  /** A user's program that runs one sync. */
  public static final class Program {
    private Program() {}

    /** Takes the source and the target. */
    public static void main(String[] arguments) {
      Load.from(arguments[0]).to(arguments[1]).sync().run();
    }
  }
}
