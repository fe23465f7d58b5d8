package dev.waybill.benchmarks.harness;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One line of the table.
 *
 * @param baseline null if only memory is of interest
 * @param peers other ways to do the job, and limits, by their names; they have no mark
 * @param repeats how many times each of {@code --runs} is repeated, to steady a short job
 */
public record Job(
    String name,
    Trial waybill,
    String baselineName,
    @Nullable Trial baseline,
    Mark mark,
    Map<String, Trial> peers,
    int repeats) {
  /** Prepares the target, times one process, and throws unless the target then holds the rows. */
  public interface Trial {
    Measurement run() throws Exception;
  }

  /** What a job must reach. */
  public sealed interface Mark {
    /** At most this many times the baseline's time. */
    record Ratio(double most) implements Mark {}

    /** Less than this time. */
    record Seconds(double most) implements Mark {}

    /** A peak of resident memory below this. */
    record Memory(int megabytes) implements Mark {}

    /** Less than this part of something, as the trials have measured it. */
    record Share(String whole, DoubleSupplier measured, double most) implements Mark {}

    /** Two marks at once. */
    record Both(Mark first, Mark second) implements Mark {}

    /** Only reported. */
    record None() implements Mark {}
  }

  public static Job against(
      String name, Trial waybill, String baselineName, Trial baseline, Mark mark) {
    return new Job(name, waybill, baselineName, baseline, mark, Map.of(), 1);
  }

  public static Job alone(String name, Trial waybill, Mark mark) {
    return new Job(name, waybill, "", null, mark, Map.of(), 1);
  }

  public Job repeated(int times) {
    return new Job(name, waybill, baselineName, baseline, mark, peers, times);
  }

  public Job alsoAgainst(String peerName, Trial peer) {
    Map<String, Trial> more = new LinkedHashMap<>(peers);
    more.put(peerName, peer);
    return new Job(name, waybill, baselineName, baseline, mark, more, repeats);
  }
}
