package dev.waybill.api;

import java.nio.file.Path;
import java.time.ZoneId;
import java.util.concurrent.ExecutorService;
import java.util.function.Supplier;
import org.apache.arrow.memory.BufferAllocator;

/**
 * What one load lends to its source and target. All of it is safe to use from any thread.
 *
 * @param loadId unique, of lower-case letters and digits
 * @param jobs how many threads or connections may work at once
 * @param memory the bytes that the whole load may use
 * @param workers {@code jobs} threads for short tasks that never wait for another task
 * @param scratch makes, on first use, a private folder that is removed when the load ends
 * @param timeZone the zone of a time that needs one and has none
 * @param keepsRawText whether bad rows are set aside, so that readers must keep each row's text
 * @param budget from which to claim the room for each file in {@code scratch}
 * @param queryFolder where the relative paths in a query start
 */
public record LoadContext(
    String loadId,
    int jobs,
    long memory,
    BufferAllocator allocator,
    ExecutorService workers,
    Supplier<Path> scratch,
    ZoneId timeZone,
    boolean keepsRawText,
    Cancellation cancellation,
    ScratchBudget budget,
    Path queryFolder,
    SharedResources resources) {
  private static final long SMALLEST_BATCH = 256 << 10;
  private static final long USUAL_BATCH = 2 << 20;
  private static final long LARGE_BATCH = 8 << 20;
  private static final long BATCHES_PER_JOB = 12;
  private static final long LARGEST_BATCH = 16 << 20;
  private static final long COLUMN_SHARE = 24 << 10;
  private static final long USUAL_MOST_ROWS = 1 << 15;

  /** For each of more rows than usual, so much of a batch's room must be to spare. */
  private static final long ROOM_PER_REJECTION = 128;

  /** A context without a limit on its scratch space. */
  public LoadContext(
      String loadId,
      int jobs,
      long memory,
      BufferAllocator allocator,
      ExecutorService workers,
      Supplier<Path> scratch,
      ZoneId timeZone,
      boolean keepsRawText,
      Cancellation cancellation) {
    this(
        loadId,
        jobs,
        memory,
        allocator,
        workers,
        scratch,
        timeZone,
        keepsRawText,
        cancellation,
        new ScratchBudget(ScratchBudget.UNLIMITED),
        Path.of(""),
        new SharedResources());
  }

  /** The size to aim for in one batch. A single row may exceed it. */
  public int batchBytes() {
    return batchBytes(1);
  }

  /** The same for rows of many columns, each of which has a cost for every batch. */
  public int batchBytes(int columns) {
    long wanted = Math.max(USUAL_BATCH, columns * COLUMN_SHARE);
    long affordable = affordableBatch(memory);
    return (int) Math.max(SMALLEST_BATCH, Math.min(Math.min(wanted, LARGEST_BATCH), affordable));
  }

  /** The same for an input of so many bytes. Larger batches cost less, if each job gets many. */
  public int batchBytes(int columns, long inputBytes) {
    long wanted = Math.min(LARGE_BATCH, Long.highestOneBit(inputBytes / jobs / BATCHES_PER_JOB));
    return (int) Math.max(batchBytes(columns), Math.min(wanted, spareBatchBytes()));
  }

  /** The most that a batch may take where that only saves time. Its text may be on the heap. */
  public long spareBatchBytes() {
    return affordableBatch(Math.min(memory, Runtime.getRuntime().maxMemory()));
  }

  /** The most rows of text to parse at once. Each may become a rejection, held on the heap. */
  public long mostParsedRows() {
    return Math.max(USUAL_MOST_ROWS, spareBatchBytes() / ROOM_PER_REJECTION);
  }

  private long affordableBatch(long room) {
    return Math.min(room / 64 / jobs, budget.limit() / 16);
  }

  /** The same context, for a reader that must keep each row's text. */
  public LoadContext keepingRawText() {
    return new LoadContext(
        loadId,
        jobs,
        memory,
        allocator,
        workers,
        scratch,
        timeZone,
        true,
        cancellation,
        budget,
        queryFolder,
        resources);
  }

  /** Keeps something open until the load ends. */
  public <T extends AutoCloseable> T own(T resource) {
    return resources.own(resource);
  }

  /** What this load has made for a key, or else what is made now. */
  public <T> T shared(Object key, Class<T> type, Supplier<T> maker) {
    return resources.shared(key, type, maker);
  }
}
