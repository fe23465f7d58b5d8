package dev.waybill.files.format.json;

import dev.waybill.files.format.Bytes;
import dev.waybill.files.format.json.value.JsonRecords;
import java.lang.ref.WeakReference;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Lends a reader's chunks the memory for their text and its records, and takes it back for later
 * ones. What is never given back is simply collected. Thread-safe.
 */
final class TextBuffers {
  /** Text that the reader and its chunks share. */
  final class Buffer {
    final byte[] bytes;
    private final AtomicInteger users = new AtomicInteger(1);

    private Buffer(byte[] bytes) {
      this.bytes = bytes;
    }

    Buffer share() {
      users.incrementAndGet();
      return this;
    }

    /** Room for records of this text. */
    JsonRecords takeRecords() {
      JsonRecords spare = spareRecords.take(capacity(), any -> true);
      return spare != null ? spare : new JsonRecords();
    }

    void giveBack(JsonRecords records) {
      spareRecords.add(capacity(), records);
    }

    void release() {
      if (users.decrementAndGet() == 0) {
        spareBytes.add(capacity(), bytes);
      }
    }

    private int capacity() {
      return bytes.length - Bytes.SLACK;
    }
  }

  /**
   * What served texts of the usual capacity or more. That of huge records is held only until the
   * next collection: a run of them makes little garbage, and a single one leaves nothing behind.
   */
  private final class Spares<T> {
    private final Queue<T> usual = new ConcurrentLinkedQueue<>();
    private final Queue<WeakReference<T>> huge = new ConcurrentLinkedQueue<>();

    void add(int capacity, T spare) {
      if (capacity == usualCapacity) {
        usual.add(spare);
      } else if (capacity > usualCapacity) {
        huge.add(new WeakReference<>(spare));
      }
    }

    @Nullable T take(int capacity, Predicate<T> isEnough) {
      if (capacity <= usualCapacity) {
        return capacity == usualCapacity ? usual.poll() : null;
      }
      for (WeakReference<T> next = huge.poll(); next != null; next = huge.poll()) {
        T spare = next.get();
        if (spare != null && isEnough.test(spare)) {
          return spare;
        }
      }
      return null;
    }
  }

  private final int usualCapacity;
  private final Spares<byte[]> spareBytes = new Spares<>();
  private final Spares<JsonRecords> spareRecords = new Spares<>();

  TextBuffers(int usualCapacity) {
    this.usualCapacity = usualCapacity;
  }

  /** A buffer with one user, which may hold anything. */
  Buffer take(int capacity) {
    byte[] spare = spareBytes.take(capacity, bytes -> bytes.length >= capacity + Bytes.SLACK);
    return new Buffer(spare != null ? spare : new byte[capacity + Bytes.SLACK]);
  }
}
