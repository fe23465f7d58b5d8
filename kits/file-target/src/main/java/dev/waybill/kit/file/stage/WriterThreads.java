package dev.waybill.kit.file.stage;

import dev.waybill.api.LoadContext;
import dev.waybill.sql.DuckDb;

/** Keeps the writing of partitioned tables within the load's memory. */
public final class WriterThreads {
  /**
   * DuckDB pins blocks for up to 256 groups of partitions in each thread, and cannot spill them.
   */
  private static final long MEMORY_PER_PARTITIONING_THREAD = 256L << 20;

  private WriterThreads() {}

  /**
   * Leaves DuckDB only as many threads as the memory allows.
   *
   * @return how many statements may write at once
   */
  public static int fit(boolean partitioned, LoadContext context) {
    if (!partitioned) {
      return context.jobs();
    }
    long affordable = Math.max(1, context.memory() / MEMORY_PER_PARTITIONING_THREAD);
    int threads = (int) Math.min(context.jobs(), affordable);
    DuckDb.of(context).execute("SET GLOBAL threads = " + threads);
    // The thread that runs a further statement works too.
    return (int) Math.min(context.jobs(), affordable - threads + 1);
  }
}
