package dev.waybill.postgresql.decode;

import java.util.Objects;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.util.MemoryUtil;

/** Memory that is filled from its start, and then becomes one buffer of a vector. */
final class GrowingBuffer implements AutoCloseable {
  private static final long SMALLEST = 64;

  private final BufferAllocator allocator;
  private ArrowBuf buffer;
  private long start;
  private long next;
  private long end;

  /** One batch is the best guess at the next. */
  private long expected = SMALLEST;

  GrowingBuffer(BufferAllocator allocator) {
    this.allocator = allocator;
    this.buffer = allocator.getEmpty();
  }

  /** Adds room for some bytes, and returns its address, which holds until the next call. */
  long claim(long bytes) {
    if (end - next < bytes) {
      grow(bytes);
    }
    long address = next;
    next = address + bytes;
    return address;
  }

  void append(byte[] bytes, int at, int length) {
    Objects.checkFromIndexSize(at, length, bytes.length);
    MemoryUtil.copyToMemory(bytes, at, claim(length), length);
  }

  private void grow(long bytes) {
    long size = size();
    ArrowBuf larger = allocator.buffer(Math.max(expected, Math.max(2 * size, size + bytes)));
    MemoryUtil.copyMemory(start, larger.memoryAddress(), size);
    buffer.close();
    buffer = larger;
    start = larger.memoryAddress();
    next = start + size;
    end = start + larger.capacity();
  }

  /** Has the next growth make room for so many times what it holds now. */
  void expect(int times) {
    expected = size() * times;
  }

  long size() {
    return next - start;
  }

  int intAt(int index) {
    return buffer.getInt((long) index * Integer.BYTES);
  }

  void truncate(long size) {
    next = start + size;
  }

  /** What was added. A vector that loads it takes its own reference. */
  ArrowBuf contents() {
    if (start == 0) {
      grow(0);
    }
    return buffer.writerIndex(size());
  }

  /** Lets go of the contents. The buffer may then be filled again. */
  @Override
  public void close() {
    expected = Math.max(SMALLEST, size());
    buffer.close();
    buffer = allocator.getEmpty();
    start = 0;
    next = 0;
    end = 0;
  }
}
