package dev.waybill.postgresql.decode;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Objects;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.util.MemoryUtil;

/** Memory that is filled from its start, and then becomes one buffer of a vector. */
final class GrowingBuffer implements AutoCloseable {
  private static final long SMALLEST = 64;
  private static final int SHORT = 32;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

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
  long claim(int bytes) {
    if (end - next < bytes) {
      grow(bytes);
    }
    long address = next;
    next = address + bytes;
    return address;
  }

  void append(byte[] bytes, int at, int length) {
    if (length <= SHORT && at + length + Long.BYTES <= bytes.length && end - next >= SHORT) {
      // A few words, which may run past the value, are faster than a call that copies exactly.
      for (int i = 0; i < length; i += Long.BYTES) {
        MemoryUtil.putLong(next + i, (long) WORDS.get(bytes, at + i));
      }
      next += length;
    } else {
      Objects.checkFromIndexSize(at, length, bytes.length);
      MemoryUtil.copyToMemory(bytes, at, claim(length), length);
    }
  }

  private void grow(int bytes) {
    long size = size();
    ArrowBuf larger = allocator.buffer(Math.max(expected, Math.max(2 * size, size + bytes)));
    MemoryUtil.copyMemory(start, larger.memoryAddress(), size);
    buffer.close();
    buffer = larger;
    start = larger.memoryAddress();
    next = start + size;
    end = start + larger.capacity();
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
