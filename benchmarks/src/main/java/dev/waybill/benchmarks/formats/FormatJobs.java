package dev.waybill.benchmarks.formats;

import dev.waybill.benchmarks.harness.Bench;
import dev.waybill.benchmarks.harness.Job;
import java.util.List;
import java.util.stream.Stream;

/** The jobs whose names start with "Formats". */
public final class FormatJobs {
  private FormatJobs() {}

  public static List<Job> jobs(Bench bench) {
    return Stream.of(
            new AvroJobs(bench).jobs(),
            new LayoutJobs(bench).jobs(),
            new StreamJobs(bench).jobs(),
            new WriterJobs(bench).jobs())
        .flatMap(List::stream)
        .toList();
  }
}
