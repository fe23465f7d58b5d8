package dev.waybill.api.batch;

import org.apache.arrow.memory.util.MemoryUtil;

/**
 * Between a UUID's bytes and its text in a batch, eight digits at a time. It reads and writes
 * native memory by address, unchecked.
 */
public final class UuidText {
  public static final int LENGTH = 36;
  public static final int BYTES = 16;

  private UuidText() {}

  /** Writes the text of the UUID that has these two halves. */
  public static void spell(long high, long low, long text) {
    long second = hex(high);
    long third = hex(low >>> 32);
    MemoryUtil.putLong(text, hex(high >>> 32));
    MemoryUtil.putLong(text + 8, dashed(second));
    MemoryUtil.putLong(text + 13, dashed(second >>> 32));
    MemoryUtil.putLong(text + 18, dashed(third));
    MemoryUtil.putLong(text + 23, dashed(third >>> 32));
    MemoryUtil.putLong(text + 28, hex(low));
  }

  private static long dashed(long digits) {
    return digits << 8 | '-';
  }

  /** The eight hexadecimal digits of the low 32 bits, the first in the lowest byte. */
  private static long hex(long bits) {
    long digits = bits & 0xFFFF_FFFFL;
    digits = (digits | digits << 16) & 0x0000_FFFF_0000_FFFFL;
    digits = (digits | digits << 8) & 0x00FF_00FF_00FF_00FFL;
    digits = (digits | digits << 4) & 0x0F0F_0F0F_0F0F_0F0FL;
    long letters = (digits + 0x0606_0606_0606_0606L) >>> 4 & 0x0101_0101_0101_0101L;
    return Long.reverseBytes(digits + 0x3030_3030_3030_3030L + letters * ('a' - '9' - 1));
  }

  /** Writes the bytes that a text spells, in its order. */
  public static void pack(long text, long bytes) {
    MemoryUtil.putInt(bytes, unhex(text, text + 4));
    MemoryUtil.putInt(bytes + 4, unhex(text + 9, text + 14));
    MemoryUtil.putInt(bytes + 8, unhex(text + 19, text + 24));
    MemoryUtil.putInt(bytes + 12, unhex(text + 28, text + 32));
  }

  /** The bytes that two groups of four hexadecimal digits spell, the first of them lowest. */
  private static int unhex(long first, long second) {
    long text =
        Integer.toUnsignedLong(MemoryUtil.getInt(first)) | (long) MemoryUtil.getInt(second) << 32;
    // Letters have bit 6 set, and count from 1 in their low bits.
    long digits = (text & 0x0F0F_0F0F_0F0F_0F0FL) + 9 * (text >>> 6 & 0x0101_0101_0101_0101L);
    long bytes = (digits << 4 | digits >>> 8) & 0x00FF_00FF_00FF_00FFL;
    long pairs = (bytes | bytes >>> 8) & 0x0000_FFFF_0000_FFFFL;
    return (int) (pairs | pairs >>> 16);
  }
}
