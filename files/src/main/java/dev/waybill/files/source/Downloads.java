package dev.waybill.files.source;

import dev.waybill.api.Cancellation;
import dev.waybill.api.LoadContext;
import dev.waybill.api.concurrent.Threads;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;

/** The threads and the memory that the downloads of one load share. */
final class Downloads implements AutoCloseable {
  /** How many pieces of one object are on their way at most. */
  static final int PIECES_AHEAD = 4;

  static final int SMALLEST_PIECE = 256 << 10;
  private static final int LARGEST_PIECE = 8 << 20;
  private static final long MOST_KEPT = 256 << 20;

  private final LoadContext context;
  private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("download"));
  private final AtomicLong room;

  Downloads(LoadContext context) {
    this.context = context;
    room = new AtomicLong(Math.min(MOST_KEPT, share() / 2));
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
  int largestPiece() {
    long fair = share() / context.jobs() / PIECES_AHEAD;
    return (int) Math.max(SMALLEST_PIECE, Math.min(LARGEST_PIECE, fair));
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
