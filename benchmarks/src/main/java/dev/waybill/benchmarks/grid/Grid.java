package dev.waybill.benchmarks.grid;

import dev.waybill.benchmarks.harness.Bench;
import dev.waybill.benchmarks.harness.Job;
import dev.waybill.benchmarks.harness.Shape;
import java.util.ArrayList;
import java.util.List;

/** Every common job on every shape and size. */
public final class Grid {
  private Grid() {}

  public static List<Job> jobs(Bench bench) throws InterruptedException {
    DuckDbCommand duckDb = DuckDbCommand.find();
    List<Job> jobs = new ArrayList<>();
    for (Cell.Size size : Cell.Size.values()) {
      for (Shape shape : Shape.GRID) {
        Cell cell = new Cell(bench, shape, size);
        jobs.addAll(new FileJobs(cell, duckDb).jobs());
        jobs.addAll(new PostgresTargetJobs(cell, duckDb).jobs());
        jobs.addAll(new PostgresSourceJobs(cell, duckDb).jobs());
        jobs.addAll(new ManyTablesJobs(cell).jobs());
        jobs.addAll(new OtherDatabaseJobs(cell).jobs());
        if (shape == Shape.MIXED) {
          jobs.addAll(new InterfaceJobs(cell).jobs());
        }
      }
    }
    jobs.addAll(new SerialShareJobs(new Cell(bench, Shape.MIXED, Cell.Size.LARGE)).jobs());
    return jobs;
  }
}
