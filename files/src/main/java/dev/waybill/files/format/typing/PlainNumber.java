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

  /** Reads a slice that is not empty, and has room for a word behind it. */
  boolean read(byte[] bytes, int from, int to, byte mark) {
    // Signs and leading zeros come at random, so they are counted and not branched on.
    int minus = (((bytes[from] ^ '-') & 0xFF) - 1) >> 31;
    int length = to - from + minus;
    long head = values(Bytes.word(bytes, from - minus));
    // The first word takes what is left over when all others are full.
    long word = head << (-8 * length);
    long value = 0;
    int behindMark = -1;
    for (int left = (length - 1) & -Long.BYTES; ; left -= Long.BYTES) {
      long others = nonDigits(word);
      if (others == 0) {
        value = value * 100_000_000 + valueOf(word);
      } else {
        int shift = Long.numberOfTrailingZeros(others) - 7;
        if (behindMark >= 0
            || (others & (others - 1)) != 0
            || (byte) (word >>> shift) != (mark ^ '0')) {
          return false;
        }
        behindMark = left + 7 - (shift >> 3);
        // The digits before the mark move up into its place.
        long closed = (word & (-256L << shift)) | ((word & ~(-1L << shift)) << 8);
        value = value * 10_000_000 + valueOf(closed);
      }
      if (left <= 0) {
        break;
      }
      word = values(Bytes.word(bytes, to - left));
    }
    int beforeMark = length - 1 - behindMark;
    int zero = (((int) head & 0xFF) - 1) >> 31;
    int wholeDigits = beforeMark + zero;
    int fractionDigits = Math.max(0, behindMark);
    sign = minus;
    digits = value;
    whole = wholeDigits;
    fraction = fractionDigits;
    return length > 0
        && beforeMark > 0
        && behindMark != 0
        && (wholeDigits & zero) == 0
        && wholeDigits + fractionDigits <= MOST_DIGITS
        && value >= 0;
  }

  /** Turns each digit of a word of text into its value. */
  static long values(long text) {
    return text ^ ZEROS;
  }

  /** Has a bit for each of these {@link #values} that is no digit's, and none if all are. */
  static long nonDigits(long values) {
    return ((values + DIGIT_ROOM) | values) & Bytes.HIGH_BITS;
  }

  /** The number that eight digits' {@link #values} make: pairs, then fours, then all. */
  static long valueOf(long values) {
    long pairs = ((values * (10 << 8 | 1)) >>> 8) & 0x00FF00FF00FF00FFL;
    long fours = ((pairs * (100 << 16 | 1)) >>> 16) & 0x0000FFFF0000FFFFL;
    return (fours * (10_000L << 32 | 1)) >>> 32;
  }
}
