package dev.waybill.benchmarks.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * What one process took, from its start to its end.
 *
 * @param cpuSeconds its own and its children's, without a server's; 0 where the system does not
 *     tell
 * @param peakBytes its peak resident memory; 0 where the system does not tell
 * @param output what it printed, on both streams
 */
public record Measurement(double seconds, double cpuSeconds, long peakBytes, String output) {
  private static final double TICKS_PER_SECOND = 100;
  private static final int POLL_MILLIS = 20;

  /** Runs a command, which must succeed. */
  public static Measurement of(List<String> command) throws IOException, InterruptedException {
    return of(command, Map.of());
  }

  /** The same, with more environment variables. */
  public static Measurement of(List<String> command, Map<String, String> environment)
      throws IOException, InterruptedException {
    Path log = Files.createTempFile("waybill-benchmark", ".log");
    try {
      ProcessBuilder builder =
          new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
      builder.environment().putAll(environment);
      double cpuBefore = cpuOfEndedChildren();
      long start = System.nanoTime();
      Process process = builder.start();
      long peak = 0;
      while (!process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
        peak = Math.max(peak, peakSoFar(process));
      }
      double seconds = (System.nanoTime() - start) / 1e9;
      String output = new String(Files.readAllBytes(log), UTF_8).strip();
      if (process.exitValue() != 0) {
        throw new IllegalStateException(String.join(" ", command) + " failed:\n" + output);
      }
      return new Measurement(seconds, cpuOfEndedChildren() - cpuBefore, peak, output);
    } finally {
      Files.delete(log);
    }
  }

  /** Runs a command whose standard output goes into a file. */
  public static Measurement into(Path file, List<String> command)
      throws IOException, InterruptedException {
    List<String> redirected =
        new ArrayList<>(List.of("sh", "-c", "exec \"$@\" > \"$0\"", file.toString()));
    redirected.addAll(command);
    return of(redirected);
  }

  /** Runs commands at once, each with its output as the next one's input. All must succeed. */
  public static Measurement ofPipeline(List<List<String>> commands)
      throws IOException, InterruptedException {
    List<ProcessBuilder> builders =
        commands.stream()
            .map(command -> new ProcessBuilder(command).redirectError(Redirect.INHERIT))
            .toList();
    builders.get(builders.size() - 1).redirectOutput(Redirect.DISCARD);
    long start = System.nanoTime();
    for (Process process : ProcessBuilder.startPipeline(builders)) {
      if (process.waitFor() != 0) {
        throw new IllegalStateException("one of these failed: " + commands);
      }
    }
    return new Measurement((System.nanoTime() - start) / 1e9, 0, 0, "");
  }

  /** This step and one after it. */
  public Measurement then(Measurement next) {
    return new Measurement(
        seconds + next.seconds,
        cpuSeconds + next.cpuSeconds,
        Math.max(peakBytes, next.peakBytes),
        next.output);
  }

  /** Linux keeps the high-water mark, so a peak between two looks is not missed. */
  private static long peakSoFar(Process process) {
    try {
      return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
          .filter(line -> line.startsWith("VmHWM:"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024)
          .sum();
    } catch (IOException e) {
      return 0;
    }
  }

  /** The fields cutime and cstime of proc(5), which are the 14th and 15th after the name. */
  private static double cpuOfEndedChildren() {
    try {
      String stat = Files.readString(Path.of("/proc/self/stat"));
      String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
      return (Long.parseLong(fields[13]) + Long.parseLong(fields[14])) / TICKS_PER_SECOND;
    } catch (IOException e) {
      return 0;
    }
  }
}
