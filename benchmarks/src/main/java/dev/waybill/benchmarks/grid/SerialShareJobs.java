package dev.waybill.benchmarks.grid;

import dev.waybill.benchmarks.harness.Job;
import dev.waybill.benchmarks.harness.Measurement;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.DoubleAccumulator;

/**
 * The share of the main loads' CPU time that more cores would not shorten, from async-profiler's
 * stacks. The compilers' threads are left out of the whole.
 */
record SerialShareJobs(Cell cell) {
  private static final double MARK = 0.05;

  /** Each runs under a lock that all of a load's threads share, or on one thread of its own. */
  private static final List<String> LOCKED =
      List.of(
          "SharedReader.next",
          "TableChunks.nextGroup",
          "ExportedArrayStreamPrivateData.getNext",
          "ParquetWriter::FlushRowGroup");

  private static final String TRANSFER = "Transfer.fill";

  /** In these, the main thread is one worker of many. */
  private static final List<String> SPREAD =
      List.of(TRANSFER, "PipelineTask::ExecuteTask", "TaskExecutor::WorkOnTasks");

  List<Job> jobs() {
    List<Job> jobs = new ArrayList<>();
    for (MainLoad load : MainLoad.of(cell)) {
      DoubleAccumulator share = new DoubleAccumulator(Math::max, 0);
      jobs.add(
          Job.alone(
              "One thread's share: " + load.name(),
              load.trial().apply((source, target) -> profile(source, target, share)),
              new Job.Mark.Share("the CPU time", share::get, MARK)));
    }
    return jobs;
  }

  private Measurement profile(String source, String target, DoubleAccumulator share)
      throws Exception {
    Path stacks = cell.bench().scratch("stacks.txt");
    String agent =
        "-agentpath:%s=start,event=cpu,interval=2ms,threads,simple,collapsed,file=%s"
            .formatted(profiler(), stacks);
    Measurement measurement =
        Measurement.of(cell.bench().command(source, target), Map.of("WAYBILL_JAVA_OPTS", agent));
    share.accumulate(serialShare(Files.readAllLines(stacks)));
    return measurement;
  }

  /** Each line is a thread, its frames from the outermost, and a count of samples. */
  private static double serialShare(List<String> stacks) {
    if (stacks.stream()
        .noneMatch(stack -> stack.contains(TRANSFER) && stack.contains(LOCKED.get(0)))) {
      throw new IllegalStateException("the profile lacks the methods that tell its steps apart");
    }
    double serial = 0;
    double all = 0;
    for (String stack : stacks) {
      if (!stack.contains("CompilerThre")) {
        long samples = Long.parseLong(stack.substring(stack.lastIndexOf(' ') + 1));
        all += samples;
        serial += isSerial(stack) ? samples : 0;
      }
    }
    return serial / all;
  }

  /** The innermost frame that is known decides, and else the thread. */
  private static boolean isSerial(String stack) {
    int locked = innermost(stack, LOCKED);
    int spread = innermost(stack, SPREAD);
    return locked == spread
        ? stack.startsWith("[main ")
            || stack.startsWith("[VM Thread")
            || stack.startsWith("[waybill-warm-up")
        : locked > spread;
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
