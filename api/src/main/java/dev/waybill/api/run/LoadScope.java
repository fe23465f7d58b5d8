package dev.waybill.api.run;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.ScratchBudget;
import dev.waybill.api.SharedResources;
import dev.waybill.api.concurrent.Threads;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.apache.arrow.memory.BufferAllocator;

/** Makes the context of one load, and frees its threads, memory and scratch space at the end. */
public final class LoadScope implements AutoCloseable {
  private static final int LONGEST_WAIT_SECONDS = 30;

  private final ScratchSpace scratch;
  private final BufferPool buffers;
  private final LoadContext context;

  /** Starts no thread and touches no disk until they are needed. */
  public LoadScope(Resources resources, boolean keepsRawText, Cancellation cancellation) {
    requireOpenBuffers();
    String loadId = newLoadId();
    scratch = new ScratchSpace(resources.tempFolder(), loadId);
    buffers = new BufferPool(resources.memory() / 16);
    context =
        new LoadContext(
            loadId,
            resources.jobs(),
            resources.memory(),
            buffers.newAllocator(),
            Executors.newFixedThreadPool(resources.jobs(), Threads.named("worker")),
            scratch::folder,
            resources.timeZone(),
            keepsRawText,
            cancellation,
            new ScratchBudget(resources.tempLimit()),
            resources.queryFolder(),
            new SharedResources());
  }

  /** Arrow itself would fail in a class initializer, and on later loads with no cause at all. */
  private static void requireOpenBuffers() {
    Module arrow = BufferAllocator.class.getModule();
    if (!Object.class.getModule().isOpen("java.nio", arrow)) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "Arrow has no access to Java's buffers; start Java with --add-opens=java.base/java.nio="
              + (arrow.isNamed() ? arrow.getName() : "ALL-UNNAMED"));
    }
  }

  /** Sorts by time, and is random enough for loads that start in the same millisecond. */
  private static String newLoadId() {
    return HexFormat.of().toHexDigits(System.currentTimeMillis(), 12)
        + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong(), 12);
  }

  /** Whether an id is one that a load made for itself, in the month before a time. */
  public static boolean mayHaveMade(String loadId, Instant before) {
    if (!loadId.matches("[0-9a-f]{24}")) {
      return false;
    }
    Instant made = Instant.ofEpochMilli(HexFormat.fromHexDigitsToLong(loadId, 0, 12));
    return !made.isAfter(before) && made.isAfter(before.minus(Duration.ofDays(31)));
  }

  public LoadContext context() {
    return context;
  }

  @Override
  public void close() {
    try (scratch;
        buffers) {
      context.workers().shutdownNow();
      context.resources().close();
      // A worker may still be writing to a buffer, which must outlive it.
      if (context.workers().awaitTermination(LONGEST_WAIT_SECONDS, TimeUnit.SECONDS)
          && context.allocator().getAllocatedMemory() == 0) {
        context.allocator().close();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
