package dev.waybill.sql.scan;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.concurrent.FirstFailure;
import dev.waybill.api.concurrent.Threads;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Drains several readers, each on its own thread, into one stream with a short queue. */
final class MergingReader implements BatchReader {
  private final Deque<Batch> ready = new ArrayDeque<>();
  private final FirstFailure failure = new FirstFailure();
  private final List<Thread> threads;
  private final int capacity;
  private int running;
  private boolean stopped;

  MergingReader(List<BatchReader> readers) {
    capacity = 2 * readers.size();
    running = readers.size();
    ThreadFactory factory = Threads.named("reader");
    threads = readers.stream().map(reader -> factory.newThread(() -> drain(reader))).toList();
    threads.forEach(Thread::start);
  }

  private void drain(BatchReader reader) {
    try (reader) {
      Batch batch;
      do {
        batch = reader.next();
      } while (batch != null && offer(batch));
    } catch (RuntimeException | Error e) {
      failure.record(e);
    } finally {
      synchronized (this) {
        running--;
        notifyAll();
      }
    }
  }

  /** Returns whether more are wanted. */
  private synchronized boolean offer(Batch batch) {
    ready.add(batch);
    notifyAll();
    awaitWhile(() -> ready.size() >= capacity && !stopped);
    return !stopped;
  }

  @Override
  public synchronized @Nullable Batch next() {
    awaitWhile(() -> ready.isEmpty() && running > 0);
    failure.rethrow();
    notifyAll();
    return ready.poll();
  }

  private synchronized void awaitWhile(BooleanSupplier condition) {
    try {
      while (condition.getAsBoolean()) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new LoadException(ErrorCode.CANCELLED, "interrupted; nothing was loaded", e);
    }
  }

  @Override
  public void close() {
    synchronized (this) {
      stopped = true;
      notifyAll();
    }
    threads.forEach(Threads::join);
    ready.forEach(Batch::close);
    ready.clear();
  }
}
