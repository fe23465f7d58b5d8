package dev.waybill.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * What one process took, from its start to its end.
 *
 * @param peakBytes its peak resident memory; 0 where the system does not tell
 * @param output what it printed, on both streams
 */
record Measurement(double seconds, long peakBytes, String output) {
  private static final int POLL_MILLIS = 20;

  /** Runs a command, which must succeed. */
  static Measurement of(List<String> command) throws IOException, InterruptedException {
    Path log = Files.createTempFile("waybill-benchmark", ".log");
    try {
      ProcessBuilder builder =
          new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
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
      return new Measurement(seconds, peak, output);
    } finally {
      Files.delete(log);
    }
  }

  /** Runs commands at once, each with its output as the next one's input. All must succeed. */
  static Measurement ofPipeline(List<List<String>> commands)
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
    return new Measurement((System.nanoTime() - start) / 1e9, 0, "");
  }

  /** This step and one after it. */
  Measurement then(Measurement next) {
    return new Measurement(
        seconds + next.seconds, Math.max(peakBytes, next.peakBytes), next.output);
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
}
