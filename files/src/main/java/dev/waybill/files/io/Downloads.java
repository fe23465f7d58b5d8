package dev.waybill.files.io;

import dev.waybill.api.Cancellation;
import dev.waybill.api.LoadContext;
import dev.waybill.api.concurrent.Threads;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;

/** The threads and the memory that the downloads of one load share. */
final class Downloads implements AutoCloseable {
  /** How many chunks of one object are on their way at most. */
  static final int CHUNKS_AHEAD = 4;

  static final int SMALLEST_CHUNK = 256 << 10;
  private static final int LARGEST_CHUNK = 8 << 20;
  private static final long MOST_KEPT = 256 << 20;

  private final LoadContext context;
  private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("download"));
  private final AtomicLong room;

  private Downloads(LoadContext context) {
    this.context = context;
    room = new AtomicLong(Math.min(MOST_KEPT, share() / 2));
  }

  static Downloads of(LoadContext context) {
    return context.shared(
        Downloads.class, Downloads.class, () -> context.own(new Downloads(context)));
  }

  private long share() {
    return Math.min(context.memory() / 16, Runtime.getRuntime().maxMemory() / 8);
  }

  Executor threads() {
    return threads;
  }

  Cancellation cancellation() {
    return context.cancellation();
  }

  /** Small enough for every job to read an object of its own. */
  int largestChunk() {
    long fair = share() / context.jobs() / CHUNKS_AHEAD;
    return (int) Math.max(SMALLEST_CHUNK, Math.min(LARGEST_CHUNK, fair));
  }

  /** Takes room for bytes that stay until the load ends, if there is any left. */
  boolean reserve(int bytes) {
    return room.addAndGet(-bytes) >= 0;
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
