package dev.waybill.files.format.typing;

import dev.waybill.files.format.Bytes;

/**
 * A number as programs write it, such as {@code -12.50}, read eight digits at a time. It has no
 * leading zero, and its digits fit a {@code long}. All others need a {@link Numeral}. Reused from
 * value to value.
 */
final class PlainNumber {
  static final int MOST_DIGITS = 19;

  private static final long ZEROS = 0x3030303030303030L;

  /** What can be added to a digit's value without setting its high bit. */
  private static final long DIGIT_ROOM = 0x7676767676767676L;

  /** -1 behind a minus, and else 0. */
  int sign;

  /** All digits, as one integer. */
  long digits;

  /** How many stand before the mark, a lone zero aside, and how many behind it. */
  int whole;

  int fraction;

  /** Reads a slice that is not empty. */
  boolean read(byte[] bytes, int from, int to, byte mark) {
    // Signs and leading zeros come at random, so they are counted and not branched on.
    sign = ((bytes[from] ^ '-') & 0xFF) - 1 >> 31;
    digits = 0;
    int first = from - sign;
    int point = readDigits(bytes, first, to);
    if (point == first) {
      return false;
    }
    int zero = (bytes[first] & 0x0F) - 1 >> 31;
    whole = point - first + zero;
    fraction = 0;
    if (point < to) {
      fraction = to - point - 1;
      if (bytes[point] != mark || fraction == 0 || readDigits(bytes, point + 1, to) < to) {
        return false;
      }
    }
    return (whole & zero) == 0 && whole + fraction <= MOST_DIGITS && digits >= 0;
  }

  private int readDigits(byte[] bytes, int from, int to) {
    int at = from;
    while (true) {
      long word = Bytes.word(bytes, at);
      int count = Math.min(leadingDigits(word), to - at);
      digits = digits * FixedWidthWriter.TENS[count] + valueOf(word, count);
      at += count;
      if (count < Long.BYTES) {
        return at;
      }
    }
  }

  /** How many digits a word of text starts with. */
  static int leadingDigits(long word) {
    long values = word ^ ZEROS;
    return Long.numberOfTrailingZeros(((values + DIGIT_ROOM) | values) & Bytes.HIGH_BITS) >>> 3;
  }

  /** The value of the digits that a word starts with: pairs, then fours, then all eight. */
  static long valueOf(long word, int count) {
    int half = 32 - 4 * count;
    long value = (word ^ ZEROS) << half << half;
    value = (value * (10 << 8 | 1) >>> 8) & 0x00FF00FF00FF00FFL;
    value = (value * (100 << 16 | 1) >>> 16) & 0x0000FFFF0000FFFFL;
    return value * (10_000L << 32 | 1) >>> 32;
  }
}
