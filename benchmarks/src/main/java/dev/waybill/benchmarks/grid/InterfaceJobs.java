package dev.waybill.benchmarks.grid;

import dev.waybill.benchmarks.harness.Bench;
import dev.waybill.benchmarks.harness.Job;
import dev.waybill.benchmarks.harness.Measurement;
import dev.waybill.benchmarks.harness.PlainJdbc;
import java.nio.file.Files;
import java.nio.file.Path;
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
    Path file = cell.bench().scratch("pipeline.yaml");
    Files.writeString(
        file,
        """
        steps:
          - name: rows
            load: {from: '%s', to: '%s', table: lineitem}
        """
            .formatted(source.replace("'", "''"), target.replace("'", "''")));
    return cell.bench().waybill("run", file.toString());
  }

  /** With only the option that the manual asks for, and none of the installation's tuning. */
  private Measurement library(String source, String target) throws Exception {
    Path jars = cell.bench().launcher().resolveSibling("../lib/*");
    return Measurement.of(
        PlainJdbc.java(
            List.of("--add-opens=java.base/java.nio=ALL-UNNAMED"),
            List.of(jars),
            LibraryLoad.class,
            source,
            target));
  }
}
