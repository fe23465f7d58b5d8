package dev.waybill.jdbc.sqlite;

import java.util.stream.LongStream;

/**
 * Converts between doubles and the decimals that they surely hold, which have at most 15 digits. A
 * decimal is given as its digits and its scale. Both the digits and the power of ten are then exact
 * as doubles, so their quotient is the nearest double, and no other such decimal shares it.
 */
final class ShortDecimals {
  /** Stands for no decimal. */
  static final long NONE = Long.MIN_VALUE;

  /** The powers of ten that a long holds. */
  static final long[] TENS = LongStream.iterate(1, power -> 10 * power).limit(19).toArray();

  private ShortDecimals() {}

  static boolean isShort(long digits, int scale) {
    long limit = TENS[DeclaredType.DOUBLE_DIGITS];
    return digits > -limit && digits < limit && scale < TENS.length;
  }

  /** A short decimal as a Long if it is whole, and else as a Double. */
  static Object number(long digits, int scale) {
    if (digits % TENS[scale] == 0) {
      return digits / TENS[scale];
    }
    return (double) digits / TENS[scale];
  }

  /** The digits of the short decimal that a double stands for, or {@link #NONE}. */
  static long digits(double value, int scale) {
    if (scale >= TENS.length) {
      return NONE;
    }
    long digits = Math.round(value * TENS[scale]);
    return isShort(digits, scale) && (double) digits / TENS[scale] == value ? digits : NONE;
  }
}
