package dev.waybill.postgresql.encode;

import dev.waybill.postgresql.type.ValueRefusal;
import java.sql.SQLException;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.util.MemoryUtil;
import org.postgresql.copy.CopyIn;

/**
 * Bytes on their way to the server. It grows to hold any one row.
 *
 * <p>They lie in native memory, where to store a word is cheap before the optimising compiler has
 * run, too. Stores are unchecked, so each must lie in room that was {@linkplain #reserve reserved}.
 */
public final class CopyBuffer implements AutoCloseable {
  /** Large enough to make system calls rare, small enough to stay in the processor's cache. */
  public static final int FULL = 128 << 10;

  /** Holds a block of rows behind a buffer that is nearly full. */
  private static final int USUAL = 8 * FULL;

  /** The server refuses a row of a gigabyte. */
  private static final int LARGEST = (1 << 30) - FULL;

  private final BufferAllocator allocator;
  private ArrowBuf memory;
  private long address;
  private int capacity;
  private int size;

  /** The driver takes bytes only from the heap. */
  private byte[] message = new byte[0];

  /** Takes no memory until it is written to. */
  public CopyBuffer(BufferAllocator allocator) {
    this.allocator = allocator;
    memory = allocator.getEmpty();
  }

  public int size() {
    return size;
  }

  void truncate(int newSize) {
    size = newSize;
  }

  public void sendTo(CopyIn copy) throws SQLException {
    if (message.length == 0) {
      message = new byte[2 * FULL];
    }
    for (int sent = 0; sent < size; sent += message.length) {
      int length = Math.min(message.length, size - sent);
      MemoryUtil.copyFromMemory(address + sent, message, 0, length);
      copy.writeToCopy(message, 0, length);
    }
    size = 0;
    if (capacity > 16 * USUAL) {
      close();
    }
  }

  /** Appends room for {@code length} bytes, and returns where it starts. */
  int reserve(int length) {
    int start = size;
    if (length > capacity - start) {
      grow((long) start + length);
    }
    size = start + length;
    return start;
  }

  private void grow(long needed) {
    if (needed > LARGEST) {
      throw tooLarge();
    }
    int wanted = (int) Math.max(USUAL, Math.min(LARGEST, needed + needed / 4));
    ArrowBuf larger = allocator.buffer(wanted);
    larger.setBytes(0, memory, 0, size);
    memory.close();
    memory = larger;
    address = larger.memoryAddress();
    capacity = wanted;
  }

  private static ValueRefusal tooLarge() {
    return new ValueRefusal("makes its row larger than PostgreSQL's 1 GB; split the value");
  }

  /** Appends a field of binary COPY with its length, and returns where its content goes. */
  int field(int length) {
    if (length < 0 || length > LARGEST) {
      throw tooLarge();
    }
    int start = reserve(Integer.BYTES + length);
    setInt(start, length);
    return start + Integer.BYTES;
  }

  /** Where a position lies, until the buffer next grows. */
  long address(int position) {
    return address + position;
  }

  /** Stores in the network's order of bytes. */
  static void putInt(long address, int value) {
    MemoryUtil.putInt(address, Integer.reverseBytes(value));
  }

  /** Stores in the network's order of bytes. */
  static void putLong(long address, long value) {
    MemoryUtil.putLong(address, Long.reverseBytes(value));
  }

  void setByte(int position, int value) {
    MemoryUtil.putByte(address + position, (byte) value);
  }

  void setShort(int position, int value) {
    MemoryUtil.putShort(address + position, Short.reverseBytes((short) value));
  }

  void setInt(int position, int value) {
    putInt(address + position, value);
  }

  void setLong(int position, long value) {
    putLong(address + position, value);
  }

  /** Fills reserved room from native memory, which may be this buffer's own. */
  void setBytes(int position, long from, int length) {
    MemoryUtil.copyMemory(from, address + position, length);
  }

  void addByte(int value) {
    setByte(reserve(1), value);
  }

  void addShort(int value) {
    setShort(reserve(Short.BYTES), value);
  }

  void addInt(int value) {
    setInt(reserve(Integer.BYTES), value);
  }

  void addBytes(byte[] more) {
    int start = reserve(more.length);
    MemoryUtil.copyToMemory(more, 0, address + start, more.length);
  }

  /** Gives the memory back, with all that is in it. */
  @Override
  public void close() {
    memory.close();
    memory = allocator.getEmpty();
    address = 0;
    capacity = 0;
    size = 0;
  }
}
