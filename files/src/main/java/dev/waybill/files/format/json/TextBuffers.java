package dev.waybill.files.format.json;

import dev.waybill.files.format.Bytes;
import dev.waybill.files.format.json.value.JsonRecords;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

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
      JsonRecords spare = isUsual() ? spareRecords.poll() : null;
      return spare != null ? spare : new JsonRecords();
    }

    void giveBack(JsonRecords records) {
      if (isUsual()) {
        spareRecords.add(records);
      }
    }

    void release() {
      if (users.decrementAndGet() == 0 && isUsual()) {
        spareBytes.add(bytes);
      }
    }

    private boolean isUsual() {
      return bytes.length == usualCapacity + Bytes.SLACK;
    }
  }

  private final int usualCapacity;
  private final Queue<byte[]> spareBytes = new ConcurrentLinkedQueue<>();
  private final Queue<JsonRecords> spareRecords = new ConcurrentLinkedQueue<>();

  /** Only buffers of this capacity are kept, so that a huge record leaves nothing behind. */
  TextBuffers(int usualCapacity) {
    this.usualCapacity = usualCapacity;
  }

  /** A buffer with one user, which may hold anything. */
  Buffer take(int capacity) {
    byte[] spare = capacity == usualCapacity ? spareBytes.poll() : null;
    return new Buffer(spare != null ? spare : new byte[capacity + Bytes.SLACK]);
  }
}
