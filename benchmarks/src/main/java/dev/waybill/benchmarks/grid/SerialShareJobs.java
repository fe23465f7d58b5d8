package dev.waybill.benchmarks.grid;

import static dev.waybill.benchmarks.grid.SerialShareJobs.Work.FIXED;
import static dev.waybill.benchmarks.grid.SerialShareJobs.Work.PARALLEL;
import static dev.waybill.benchmarks.grid.SerialShareJobs.Work.SERIAL;

import dev.waybill.benchmarks.harness.Job;
import dev.waybill.benchmarks.harness.Measurement;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The share of the main loads' CPU time that more cores would not shorten, from async-profiler's
 * stacks. The loads get the jobs of a larger machine, and the compilers' threads are left out.
 */
record SerialShareJobs(Cell cell) {
  private static final double MARK = 0.05;
  private static final String JOBS = "16";

  /** Each runs under a lock that all of a load's threads share, or on one thread of its own. */
  private static final List<String> LOCKED =
      List.of(
          "SharedReader.next",
          "TableChunks.nextGroup",
          "ExportedArrayStreamPrivateData.getNext",
          "PhysicalBatchCopyToFile::RepartitionBatches",
          "ParquetWriter::FlushRowGroup");

  private static final String TRANSFER = "Transfer.fill";

  /** Any thread may do these, the main one too. */
  private static final List<String> SPREAD =
      List.of(
          TRANSFER, "RecordRuns.count", "PipelineTask::ExecuteTask", "TaskExecutor::WorkOnTasks");

  enum Work {
    /** Starting, planning and committing, which one thread does whatever the input's size. */
    FIXED,
    SERIAL,
    PARALLEL
  }

  List<Job> jobs() {
    List<Job> jobs = new ArrayList<>();
    for (MainLoad load : MainLoad.of(cell)) {
      Map<Work, Double> samples = new EnumMap<>(Work.class);
      jobs.add(
          Job.alone(
              "One thread's share: " + load.name(),
              load.trial().apply((source, target) -> profile(source, target, samples)),
              new Job.Mark.Both(
                  new Job.Mark.Share(
                      "the CPU time that moves rows",
                      () -> sum(samples, SERIAL) / sum(samples, SERIAL, PARALLEL),
                      MARK),
                  new Job.Mark.Share(
                      "all CPU time",
                      () -> sum(samples, FIXED, SERIAL) / sum(samples, Work.values()),
                      MARK))));
    }
    return jobs;
  }

  private static double sum(Map<Work, Double> samples, Work... kinds) {
    return Arrays.stream(kinds).mapToDouble(kind -> samples.getOrDefault(kind, 0.0)).sum();
  }

  private Measurement profile(String source, String target, Map<Work, Double> samples)
      throws Exception {
    Path file = cell.bench().scratch("stacks.txt");
    // Unlike the event "cpu", this timer also reaches DuckDB's own threads.
    String agent =
        "-agentpath:%s=start,event=itimer,interval=1ms,cstack=vm,threads,simple,collapsed,file=%s"
            .formatted(profiler(), file);
    Measurement measurement =
        Measurement.of(
            cell.bench().command(source, target, "--jobs", JOBS),
            Map.of("WAYBILL_JAVA_OPTS", agent));

    // Each line is a thread, its frames from the outermost, and a count of samples.
    List<String> stacks = Files.readAllLines(file);
    if (stacks.stream().noneMatch(stack -> stack.contains(TRANSFER))) {
      throw new IllegalStateException("the profile lacks the methods that tell its steps apart");
    }
    for (String stack : stacks) {
      if (!stack.contains("CompilerThre")) {
        double count = Double.parseDouble(stack.substring(stack.lastIndexOf(' ') + 1));
        samples.merge(workOf(stack), count, Double::sum);
      }
    }
    return measurement;
  }

  /** The innermost frame that is known decides, and else the thread. */
  private static Work workOf(String stack) {
    int locked = innermost(stack, LOCKED);
    int spread = innermost(stack, SPREAD);
    if (locked != spread) {
      return locked > spread ? SERIAL : PARALLEL;
    }
    if (stack.startsWith("[main ") || stack.startsWith("[waybill-warm-up")) {
      return FIXED;
    }
    return stack.startsWith("[VM Thread") ? SERIAL : PARALLEL;
  }

  private static int innermost(String stack, List<String> frames) {
    return frames.stream().mapToInt(stack::lastIndexOf).max().orElseThrow();
  }

  private Path profiler() throws IOException {
    boolean arm = System.getProperty("os.arch").equals("aarch64");
    String platform =
        System.getProperty("os.name").startsWith("Mac")
            ? "macos"
            : arm ? "linux-arm64" : "linux-x64";
    Path library = cell.bench().scratch("libasyncProfiler.so");
    try (InputStream packed =
        SerialShareJobs.class.getResourceAsStream("/" + platform + "/libasyncProfiler.so")) {
      Files.copy(Objects.requireNonNull(packed), library, StandardCopyOption.REPLACE_EXISTING);
    }
    return library;
  }
}
