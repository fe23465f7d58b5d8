package dev.waybill.postgresql.decode;

import java.util.Arrays;
import org.apache.arrow.memory.util.MemoryUtil;

/** A bit for each value of a column, as Arrow keeps validity and booleans. */
final class GrowingBits {
  private long[] words = new long[1];

  /** Sets the bits from {@code first} on, each to whether its number is above zero. */
  void set(int first, int[] numbers, int count) {
    if (words.length <= (first + count) >> 6) {
      words = Arrays.copyOf(words, 2 * ((first + count) >> 6));
    }
    for (int i = 0; i < count; ) {
      int index = (first + i) >> 6;
      int end = Math.min(count, ((index + 1) << 6) - first);
      long word = words[index] & ((1L << (first + i)) - 1);
      for (; i < end; i++) {
        word |= (long) (-numbers[i] >>> 31) << (first + i);
      }
      words[index] = word;
    }
  }

  /** Writes the first bits in whole words, and returns how many of them are set. */
  int writeTo(GrowingBuffer out, int count) {
    int set = 0;
    long address = out.claim((count + 63L) / Long.SIZE * Long.BYTES);
    for (int i = 0, left = count; left > 0; i++, left -= Long.SIZE) {
      long word = left < Long.SIZE ? words[i] & ((1L << left) - 1) : words[i];
      MemoryUtil.putLong(address + (long) i * Long.BYTES, word);
      set += Long.bitCount(word);
    }
    return set;
  }
}
