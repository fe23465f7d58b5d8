package dev.waybill.benchmarks.grid;

import dev.waybill.benchmarks.harness.Bench;
import dev.waybill.benchmarks.harness.Job;
import dev.waybill.benchmarks.harness.Measurement;
import java.util.ArrayList;
import java.util.List;

/** The four main loads through a pipeline and through the library, against the command. */
record InterfaceJobs(Cell cell) {
  private static final String COMMAND = "the command";

  List<Job> jobs() {
    Bench bench = cell.bench();
    List<Job> jobs = new ArrayList<>();
    for (MainLoad load : MainLoad.of(cell)) {
      Job.Trial command = load.trial().apply(bench::load);
      jobs.add(
          cell.job(
              "Pipeline, " + load.name(),
              load.trial().apply(this::pipeline),
              COMMAND,
              command,
              new Job.Mark.None()));
      jobs.add(
          cell.job(
              "Library, " + load.name(),
              load.trial().apply(this::library),
              COMMAND,
              command,
              new Job.Mark.None()));
    }
    return jobs;
  }

  private Measurement pipeline(String source, String target) throws Exception {
    return cell.bench().pipeline("load", source, target, ", table: lineitem");
  }

  private Measurement library(String source, String target) throws Exception {
    return cell.bench().library(LibraryLoad.class, source, target);
  }
}
