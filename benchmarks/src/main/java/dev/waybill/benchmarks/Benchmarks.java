package dev.waybill.benchmarks;

import dev.waybill.benchmarks.features.DeltaJobs;
import dev.waybill.benchmarks.features.DuckDbJobs;
import dev.waybill.benchmarks.features.FastTransferJobs;
import dev.waybill.benchmarks.features.IcebergJobs;
import dev.waybill.benchmarks.features.LakeJobs;
import dev.waybill.benchmarks.features.LargeFileJobs;
import dev.waybill.benchmarks.features.LimitJobs;
import dev.waybill.benchmarks.features.LogJobs;
import dev.waybill.benchmarks.features.MariaDbJobs;
import dev.waybill.benchmarks.features.MemoryJobs;
import dev.waybill.benchmarks.features.MigrationJobs;
import dev.waybill.benchmarks.features.PostgresJobs;
import dev.waybill.benchmarks.features.RecordJobs;
import dev.waybill.benchmarks.features.RepeatJobs;
import dev.waybill.benchmarks.features.ResumeJobs;
import dev.waybill.benchmarks.features.SparkJobs;
import dev.waybill.benchmarks.features.StoreJobs;
import dev.waybill.benchmarks.features.SyncJobs;
import dev.waybill.benchmarks.features.VerifyJobs;
import dev.waybill.benchmarks.features.WriteKindJobs;
import dev.waybill.benchmarks.formats.FormatJobs;
import dev.waybill.benchmarks.grid.Grid;
import dev.waybill.benchmarks.harness.Bench;
import dev.waybill.benchmarks.harness.Job;
import dev.waybill.benchmarks.harness.Result;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs the chosen jobs, each in turns with its baseline, and prints a Markdown table. */
@Command(name = "benchmarks/run", showDefaultValues = true, sortOptions = false)
public final class Benchmarks implements Callable<Integer> {
  @Option(names = "--scale", paramLabel = "N", description = "Multiplies the size of every input.")
  BigDecimal scale = BigDecimal.ONE;

  @Option(names = "--runs", paramLabel = "N", description = "Timed runs of each job and baseline.")
  int runs = 3;

  @Option(names = "--data", paramLabel = "FOLDER", description = "Where the inputs are kept.")
  Path data = Path.of("benchmarks/data");

  @Option(names = "--launcher", hidden = true)
  Path launcher = Path.of("waybill");

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  @Parameters(
      paramLabel = "FILTER",
      showDefaultValue = CommandLine.Help.Visibility.NEVER,
      description = "Run only the jobs whose name holds one of these.")
  List<String> filters = new ArrayList<>();

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Benchmarks())
            .setExecutionExceptionHandler(
                (failure, command, parsed) -> {
                  System.err.println(
                      "benchmarks: "
                          + (failure instanceof IllegalStateException
                              ? failure.getMessage()
                              : failure));
                  return 1;
                })
            .execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    if (runs < 1 || scale.signum() <= 0) {
      throw new IllegalStateException("--runs and --scale must be above 0");
    }
    Bench bench = new Bench(launcher.toAbsolutePath(), data.toAbsolutePath(), scale);
    List<Job> all = new ArrayList<>();
    all.addAll(Grid.jobs(bench));
    all.addAll(new LimitJobs(bench).jobs());
    all.addAll(new PostgresJobs(bench).jobs());
    all.addAll(new DuckDbJobs(bench).jobs());
    all.addAll(new MariaDbJobs(bench).jobs());

    all.addAll(new FastTransferJobs(bench, launcher.toAbsolutePath()).jobs());
    all.addAll(new VerifyJobs(bench).jobs());
    all.addAll(new RepeatJobs(bench).jobs());
    all.addAll(SyncJobs.jobs(bench));
    all.addAll(new LogJobs(bench, scale).jobs());
    all.addAll(new MigrationJobs(bench, scale).jobs());
    all.addAll(new WriteKindJobs(bench).jobs());
    all.addAll(new DeltaJobs(bench).jobs());
    all.addAll(new IcebergJobs(bench).jobs());
    all.addAll(new StoreJobs(bench).jobs());
    all.addAll(new LargeFileJobs(bench).jobs());
    all.addAll(new ResumeJobs(bench).jobs());
    all.addAll(
        new LakeJobs(
                bench.inputs(),
                launcher.toAbsolutePath(),
                data.toAbsolutePath().resolve("lake"),
                scale)
            .jobs());
    all.addAll(FormatJobs.jobs(bench));
    all.addAll(new MemoryJobs(bench).jobs());
    all.addAll(new RecordJobs(bench, scale).jobs());
    // Last, since the cluster then runs to the end.
    all.addAll(new SparkJobs(bench, launcher.toAbsolutePath()).jobs());
    List<Job> chosen = all.stream().filter(this::isChosen).toList();
    if (chosen.isEmpty()) {
      throw new IllegalStateException(
          "no job has such a name; they are:\n"
              + String.join("\n", all.stream().map(Job::name).toList()));
    }
    System.out.printf(
        Locale.ROOT,
        "Scale %s; medians of %d runs; %d %s cores; Java %s.%n%n%s%n",
        scale.toPlainString(),
        runs,
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("os.arch"),
        System.getProperty("java.version"),
        Result.HEADER);
    int failed = 0;
    for (Job job : chosen) {
      try {
        System.out.println(Result.measure(job, runs).row());
      } catch (IllegalStateException e) {
        // One job's failure must not cost the rest of a long run.
        System.err.println("benchmarks: " + job.name() + ": " + e.getMessage());
        failed++;
      }
    }
    return failed == 0 ? 0 : 1;
  }

  private boolean isChosen(Job job) {
    String name = job.name().toLowerCase(Locale.ROOT);
    return filters.isEmpty()
        || filters.stream().anyMatch(filter -> name.contains(filter.toLowerCase(Locale.ROOT)));
  }
}
