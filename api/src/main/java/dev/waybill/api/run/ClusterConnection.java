package dev.waybill.api.run;

import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;

/** One load's use of a cluster, from one thread. */
public interface ClusterConnection extends AutoCloseable {
  /** How many tasks can run at once now. It decides only into how many a table is cut. */
  int slots();

  /**
   * Runs tasks 0 to {@code tasks - 1}, each any number of times, and passes on one result of each
   * on the calling thread. It stops the tasks if that throws, if one keeps failing or if the load
   * is cancelled.
   *
   * @param job holds secrets, and must be neither shown nor logged
   * @throws RuntimeException if a task keeps failing, with what it threw among the causes
   */
  void run(byte[] job, int tasks, BiConsumer<Integer, byte[]> results, BooleanSupplier cancelled);

  @Override
  void close();
}
