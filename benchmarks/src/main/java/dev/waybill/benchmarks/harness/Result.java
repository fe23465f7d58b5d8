package dev.waybill.benchmarks.harness;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** A job's measurements, as a row of the table. */
public record Result(
    Job job,
    List<Measurement> own,
    List<Measurement> baseline,
    Map<String, List<Measurement>> peers) {
  public static final String HEADER =
      """
      | Job | Waybill | Baseline | Its time | Ratio | CPU | Peak memory | Mark | Result | Also |
      |---|--:|---|--:|--:|--:|--:|---|---|---|\
      """;

  /**
   * Runs Waybill and all that it is compared with in turns, so that a slow spell hits them alike.
   */
  public static Result measure(Job job, int runs) throws Exception {
    Result result = new Result(job, new ArrayList<>(), new ArrayList<>(), new LinkedHashMap<>());
    for (int run = 0; run < runs * job.repeats(); run++) {
      result.own.add(job.waybill().run());
      if (job.baseline() != null) {
        result.baseline.add(job.baseline().run());
      }
      for (Map.Entry<String, Job.Trial> peer : job.peers().entrySet()) {
        result
            .peers
            .computeIfAbsent(peer.getKey(), name -> new ArrayList<>())
            .add(peer.getValue().run());
      }
    }
    return result;
  }

  public String row() {
    double seconds = median(own);
    double cpu = median(own, Measurement::cpuSeconds);
    long peak = peak();
    List<String> cells =
        List.of(
            job.name(),
            format("%.2f s", seconds),
            job.baselineName(),
            baseline.isEmpty() ? "" : format("%.2f s", median(baseline)),
            baseline.isEmpty() ? "" : format("%.2f x", seconds / median(baseline)),
            cpu == 0 ? "" : format("%.2f s", cpu),
            peak == 0 ? "" : (peak >> 20) + " MB",
            words(job.mark()),
            verdict(job.mark()),
            peers.entrySet().stream()
                .map(peer -> peer.getKey() + format(": %.2f s", median(peer.getValue())))
                .collect(joining("; ")));
    return "| " + String.join(" | ", cells) + " |";
  }

  private long peak() {
    return own.stream().mapToLong(Measurement::peakBytes).max().orElse(0);
  }

  private static String words(Job.Mark mark) {
    if (mark instanceof Job.Mark.Ratio ratio) {
      return format("at most %.2f x", ratio.most());
    }
    if (mark instanceof Job.Mark.Seconds seconds) {
      return format("under %.0f s", seconds.most());
    }
    if (mark instanceof Job.Mark.Memory memory) {
      return "under " + memory.megabytes() + " MB";
    }
    if (mark instanceof Job.Mark.Share share) {
      return format("under %.0f%% of ", 100 * share.most()) + share.whole();
    }
    return mark instanceof Job.Mark.Both both
        ? words(both.first()) + "; " + words(both.second())
        : "";
  }

  private String verdict(Job.Mark mark) {
    if (mark instanceof Job.Mark.Ratio ratio) {
      return met(median(own) / median(baseline) <= ratio.most());
    }
    if (mark instanceof Job.Mark.Seconds seconds) {
      return met(median(own) < seconds.most());
    }
    if (mark instanceof Job.Mark.Memory memory) {
      return peak() == 0 ? "not measured" : met((peak() >> 20) < memory.megabytes());
    }
    if (mark instanceof Job.Mark.Share share) {
      double measured = share.measured().getAsDouble();
      return met(measured < share.most()) + format(" (%.0f%%)", 100 * measured);
    }
    return mark instanceof Job.Mark.Both both
        ? verdict(both.first()) + "; " + verdict(both.second())
        : "";
  }

  private static String met(boolean reached) {
    return reached ? "met" : "**missed**";
  }

  private static double median(List<Measurement> measurements) {
    return median(measurements, Measurement::seconds);
  }

  private static double median(
      List<Measurement> measurements, ToDoubleFunction<Measurement> figure) {
    double[] sorted = measurements.stream().mapToDouble(figure).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  private static String format(String pattern, double value) {
    return String.format(Locale.ROOT, pattern, value);
  }
}
