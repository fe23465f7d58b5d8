package dev.waybill.benchmarks.grid;

import dev.waybill.benchmarks.harness.Bench;
import dev.waybill.benchmarks.harness.Input;
import dev.waybill.benchmarks.harness.Inputs;
import dev.waybill.benchmarks.harness.Job;
import dev.waybill.benchmarks.harness.Shape;
import java.util.Locale;

/** One shape at one size. */
record Cell(Bench bench, Shape shape, Size size) {
  /** The text-heavy and wide shapes may be a quarter above a mark. */
  private static final double ALLOWANCE = 1.25;

  enum Size {
    /** Three million mixed rows, or as many bytes of another shape. */
    LARGE(1),
    /** 50,000 mixed rows. */
    SMALL(1.0 / 60);

    final double share;

    Size(double share) {
      this.share = share;
    }
  }

  Inputs inputs() {
    return inputs(1);
  }

  /** For a job that takes only this part of the rows. */
  Inputs inputs(double part) {
    return bench.inputs().times(size.share * part);
  }

  Input csv() throws Exception {
    return inputs().csv(shape);
  }

  Input parquet() throws Exception {
    return inputs().parquet(shape);
  }

  Job job(String name, Job.Trial waybill, String baselineName, Job.Trial baseline, Job.Mark mark) {
    String place = shape.label + ", " + size.name().toLowerCase(Locale.ROOT);
    return Job.against("Grid, " + place + ": " + name, waybill, baselineName, baseline, mark);
  }

  Job.Mark markIfLarge(double ratio) {
    return size == Size.LARGE ? mark(ratio) : new Job.Mark.None();
  }

  /** The mark of a job that has one at each size. */
  Job.Mark marks(double large, double small) {
    return mark(size == Size.LARGE ? large : small);
  }

  private Job.Mark mark(double ratio) {
    return new Job.Mark.Ratio(shape == Shape.MIXED ? ratio : ratio * ALLOWANCE);
  }
}
