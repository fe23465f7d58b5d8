package dev.waybill.files.format.typing;

import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.util.MemoryUtil;

/** Changes Arrow's bitmaps in place. The caller keeps within their {@link #capacity}. */
final class Bitmaps {
  private Bitmaps() {}

  /** The bits that lie in whole words of the buffer. */
  static int capacity(ArrowBuf bitmap) {
    return (int) Math.min(Integer.MAX_VALUE, bitmap.capacity() / Long.BYTES * Long.SIZE);
  }

  /** Stores a 0 or a 1. */
  static void set(long address, int index, int bit) {
    long at = address + (index >> 3);
    int shift = index & 7;
    MemoryUtil.putByte(at, (byte) ((MemoryUtil.getByte(at) & ~(1 << shift)) | bit << shift));
  }

  /** Stores the lowest {@code count} bits, of 64 at most. */
  static void put(long address, int index, int count, long bits) {
    long at = address + (index >> 6) * (long) Long.BYTES;
    long rest = bits;
    for (int left = count, shift = index & 63; left > 0; shift = 0, at += Long.BYTES) {
      int taken = Math.min(left, Long.SIZE - shift);
      long mask = -1L >>> -taken << shift;
      MemoryUtil.putLong(at, (MemoryUtil.getLong(at) & ~mask) | (rest << shift & mask));
      rest >>>= taken;
      left -= taken;
    }
  }

  /** Moves the bits behind {@code index} down by one, and clears the last before {@code end}. */
  static void remove(long address, int index, int end) {
    long at = address + (index >> 6) * (long) Long.BYTES;
    int shift = index & 63;
    int count = end - index;
    long bits = MemoryUtil.getLong(at) >>> shift;
    if (shift + count > Long.SIZE) {
      bits |= MemoryUtil.getLong(at + Long.BYTES) << -shift;
    }
    put(address, index, count, (bits & -1L >>> -count) >>> 1);
  }
}
