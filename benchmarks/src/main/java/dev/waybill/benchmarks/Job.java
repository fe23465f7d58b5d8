package dev.waybill.benchmarks;

import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One line of the table.
 *
 * @param baseline null if only memory is of interest
 * @param repeats how many times each of {@code --runs} is repeated, to steady a short job
 */
record Job(
    String name,
    Trial waybill,
    String baselineName,
    @Nullable Trial baseline,
    Mark mark,
    int repeats) {
  /** Prepares the target, times one process, and throws unless the target then holds the rows. */
  interface Trial {
    Measurement run() throws Exception;
  }

  /** What a job must reach. */
  sealed interface Mark {
    /** At most this many times the baseline's time. */
    record Ratio(double most) implements Mark {}

    /** A peak of resident memory below this. */
    record Memory(int megabytes) implements Mark {}

    /** Less than this part of something, as the trials have measured it. */
    record Share(String whole, DoubleSupplier measured, double most) implements Mark {}

    /** Two marks at once. */
    record Both(Mark first, Mark second) implements Mark {}

    /** Only reported. */
    record None() implements Mark {}
  }

  static Job against(String name, Trial waybill, String baselineName, Trial baseline, Mark mark) {
    return new Job(name, waybill, baselineName, baseline, mark, 1);
  }

  static Job alone(String name, Trial waybill, Mark mark) {
    return new Job(name, waybill, "", null, mark, 1);
  }

  Job repeated(int times) {
    return new Job(name, waybill, baselineName, baseline, mark, times);
  }
}
