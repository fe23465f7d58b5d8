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
    long peak = peak();
    List<String> cells =
        List.of(
            job.name(),
            format("%.2f s", seconds),
            job.baselineName(),
            baseline.isEmpty() ? "" : format("%.2f s", median(baseline)),
            baseline.isEmpty() ? "" : format("%.2f x", seconds / median(baseline)),
            peak == 0 ? "" : (peak >> 20) + " MB",
            words(job.mark()),
            verdict(job.mark()));
    return "| " + String.join(" | ", cells) + " |";
  }

  private long peak() {
    return own.stream().mapToLong(Measurement::peakBytes).max().orElse(0);
  }

  private static String words(Job.Mark mark) {
    if (mark instanceof Job.Mark.Ratio ratio) {
      return format("at most %.2f x", ratio.most());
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
    double[] sorted = measurements.stream().mapToDouble(Measurement::seconds).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  private static String format(String pattern, double value) {
    return String.format(Locale.ROOT, pattern, value);
  }
}
