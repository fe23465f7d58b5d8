package dev.waybill.benchmarks;

import java.util.List;
import java.util.Locale;

/** A job's measurements, as a row of the table. */
record Result(Job job, List<Measurement> own, List<Measurement> baseline) {
  static final String HEADER =
      """
      | Job | Waybill | Baseline | Its time | Ratio | Peak memory | Mark | Result |
      |---|--:|---|--:|--:|--:|---|---|\
      """;

  String row() {
    double seconds = median(own);
    long peak = own.stream().mapToLong(Measurement::peakBytes).max().orElse(0);
    String mark = "";
    String verdict = "";
    if (job.mark() instanceof Job.Mark.Ratio ratio) {
      mark = format("at most %.2f x", ratio.most());
      verdict = seconds / median(baseline) <= ratio.most() ? "met" : "**missed**";
    } else if (job.mark() instanceof Job.Mark.Memory memory) {
      mark = "under " + memory.megabytes() + " MB";
      verdict =
          peak == 0 ? "not measured" : (peak >> 20) < memory.megabytes() ? "met" : "**missed**";
    }
    List<String> cells =
        List.of(
            job.name(),
            format("%.2f s", seconds),
            job.baselineName(),
            baseline.isEmpty() ? "" : format("%.2f s", median(baseline)),
            baseline.isEmpty() ? "" : format("%.2f x", seconds / median(baseline)),
            peak == 0 ? "" : (peak >> 20) + " MB",
            mark,
            verdict);
    return "| " + String.join(" | ", cells) + " |";
  }

  private static double median(List<Measurement> measurements) {
    double[] sorted = measurements.stream().mapToDouble(Measurement::seconds).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  private static String format(String pattern, double value) {
    return String.format(Locale.ROOT, pattern, value);
  }
}
