package dev.waybill.benchmarks.features;

import dev.waybill.benchmarks.harness.Bench;
import dev.waybill.benchmarks.harness.Input;
import dev.waybill.benchmarks.harness.Job;
import dev.waybill.benchmarks.harness.Measurement;
import dev.waybill.benchmarks.harness.Shape;
import java.lang.ProcessBuilder.Redirect;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finishes a load of 20 files that was killed after 80% of the time that it takes. */
public record ResumeJobs(Bench bench) {
  private static final int FILES = 20;
  private static final double KILLED_AT = 0.8;
  private static final int MOST_TRIES = 6;

  private interface Emptying {
    void run() throws Exception;
  }

  public List<Job> jobs() {
    String whole = "the whole load, without `--resume`";
    return List.of(
        Job.against(
            "Resume 20 files to DuckDB",
            bench.onDuckDb(
                this::files, (input, file) -> resume(input, file.path().toString(), file::delete)),
            whole,
            bench.onDuckDb(this::files, bench.loadDuckDb()),
            new Job.Mark.Ratio(0.45)),
        Job.against(
            "Resume 20 files to PostgreSQL",
            bench.onPostgres(
                this::files,
                Bench.Table.MISSING,
                (input, server) ->
                    resume(
                        input,
                        server.url(),
                        () -> server.psql("DROP TABLE IF EXISTS lineitem", "CHECKPOINT"))),
            whole,
            bench.onPostgres(this::files, Bench.Table.MISSING, bench.loadPostgres()),
            new Job.Mark.Ratio(0.45)));
  }

  /** Only a kill that leaves about 80% of the parts counts. After another, the moment is moved. */
  private Measurement resume(Input input, String target, Emptying emptying) throws Exception {
    double whole = Measurement.of(command(input, target)).seconds();
    double moment = whole * KILLED_AT;
    for (int tries = 0; tries < MOST_TRIES; tries++) {
      emptying.run();
      List<String> command = command(input, target);
      Process load =
          new ProcessBuilder(command)
              .redirectErrorStream(true)
              .redirectOutput(Redirect.DISCARD)
              .start();
      load.waitFor((long) (moment * 1000), TimeUnit.MILLISECONDS);
      load.destroyForcibly().waitFor();
      Measurement rest = Measurement.of(command);
      Matcher kept = Pattern.compile("had finished (\\d+) of").matcher(rest.output());
      int parts = kept.find() ? Integer.parseInt(kept.group(1)) : FILES;
      if (Math.abs(parts - FILES * KILLED_AT) <= 1) {
        System.err.printf(
            Locale.ROOT,
            "unbroken with --resume: %.2f s; %d of %d parts kept%n",
            whole,
            parts,
            FILES);
        return rest;
      }
      moment *= (FILES * KILLED_AT + 1) / (parts + 1);
    }
    throw new IllegalStateException("the load is too short to be killed half way; raise --scale");
  }

  private List<String> command(Input input, String target) {
    return bench.command(
        input.file().toString(), target, "--resume", "--load-id", "resume-" + System.nanoTime());
  }

  private Input files() throws Exception {
    return bench.inputs().csvFiles(Shape.LINEITEM, FILES);
  }
}
