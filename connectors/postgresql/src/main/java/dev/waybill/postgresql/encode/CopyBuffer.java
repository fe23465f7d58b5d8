package dev.waybill.postgresql.encode;

import dev.waybill.postgresql.type.ValueRefusal;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.sql.SQLException;
import java.util.Arrays;
import org.apache.arrow.memory.util.MemoryUtil;
import org.postgresql.copy.CopyIn;

/** Bytes on their way to the server. It grows to hold any one row. */
public final class CopyBuffer {
  /** Large enough to make system calls rare, small enough to stay in the processor's cache. */
  public static final int FULL = 128 << 10;

  /** The server refuses a message of a gigabyte. */
  private static final int LARGEST = (1 << 30) - FULL;

  private static final VarHandle SHORTS = view(short[].class);
  static final VarHandle INTS = view(int[].class);
  static final VarHandle LONGS = view(long[].class);

  private byte[] bytes = new byte[2 * FULL];
  private int size;

  private static VarHandle view(Class<?> type) {
    return MethodHandles.byteArrayViewVarHandle(type, ByteOrder.BIG_ENDIAN);
  }

  public int size() {
    return size;
  }

  void truncate(int newSize) {
    size = newSize;
  }

  public void sendTo(CopyIn copy) throws SQLException {
    if (size > 0) {
      copy.writeToCopy(bytes, 0, size);
    }
    size = 0;
    if (bytes.length > 8 * FULL) {
      bytes = new byte[2 * FULL];
    }
  }

  /** Appends room for {@code length} bytes, and returns where it starts. */
  int reserve(int length) {
    int start = size;
    if (length > bytes.length - start) {
      grow((long) start + length);
    }
    size = start + length;
    return start;
  }

  private void grow(long needed) {
    if (needed > LARGEST) {
      throw new ValueRefusal("makes its row larger than PostgreSQL's 1 GB; split the value");
    }
    bytes = Arrays.copyOf(bytes, (int) Math.min(LARGEST, needed + needed / 4));
  }

  /** Appends a field of binary COPY with its length, and returns where its content goes. */
  int field(int length) {
    int start = reserve(Integer.BYTES + length);
    setInt(start, length);
    return start + Integer.BYTES;
  }

  void setByte(int position, int value) {
    bytes[position] = (byte) value;
  }

  void setShort(int position, int value) {
    SHORTS.set(bytes, position, (short) value);
  }

  void setInt(int position, int value) {
    INTS.set(bytes, position, value);
  }

  void setLong(int position, long value) {
    LONGS.set(bytes, position, value);
  }

  /** The buffer itself, until it next grows. */
  byte[] array() {
    return bytes;
  }

  /** Fills reserved room from native memory. */
  void setBytes(int position, long address, int length) {
    MemoryUtil.copyFromMemory(address, bytes, position, length);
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
    System.arraycopy(more, 0, bytes, start, more.length);
  }
}
