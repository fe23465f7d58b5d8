package dev.waybill.files.format.typing;

import dev.waybill.files.format.Bytes;
import dev.waybill.files.format.notation.ByteText;

/**
 * Reads the fixed-width parts of {@code 2024-01-31 18:20:00}. The caller checks the length, and
 * leaves room for a word behind the text.
 */
final class IsoText {
  static final int DATE_LENGTH = 10;
  static final int TIME_LENGTH = 8;
  static final int NO_OFFSET = Integer.MIN_VALUE;

  /** The text {@code 0000-00-}. */
  private static final long YEAR_AND_MONTH = 0x2D30302D30303030L;

  /** What can be added to a digit's value, or a dash's zero, without setting its high bit. */
  private static final long DIGIT_ROOM = 0x7F76767F76767676L;

  /** The text {@code 00:00:00}, and the same room for it: tens of minutes end at 5. */
  private static final long MIDNIGHT = 0x30303A30303A3030L;

  private static final long TIME_ROOM = 0x767A7F767A7F7676L;

  private IsoText() {}

  /** The day since 1970, or {@link Moment#NO_DAY}. */
  static int day(byte[] bytes, int at) {
    // Digits become their values, and the dashes zero.
    long head = Bytes.word(bytes, at) ^ YEAR_AND_MONTH;
    if ((((head + DIGIT_ROOM) | head) & Bytes.HIGH_BITS) != 0) {
      return Moment.NO_DAY;
    }
    long pairs = head * 10 + (head >>> 8);
    int year = (int) (pairs & 0xFF) * 100 + (int) (pairs >>> 16 & 0xFF);
    return Moment.epochDay(year, (int) (pairs >>> 40 & 0xFF), pair(bytes, at + 8));
  }

  /**
   * Reads what follows a date: a {@code T} or a space, and a time with perhaps a fraction.
   *
   * @param unit the digits of a second's fraction that the result counts
   * @return the time of day, or a negative number
   */
  static long time(byte[] bytes, int from, int to, int mostDigits, int unit) {
    int point = from + 1 + TIME_LENGTH;
    if (to < point || (bytes[from] != ' ' && bytes[from] != 'T')) {
      return -1;
    }
    long clock = Bytes.word(bytes, from + 1) ^ MIDNIGHT;
    long pairs = clock * 10 + (clock >>> 8);
    long hour = pairs & 0xFF;
    if ((((clock + TIME_ROOM) | clock) & Bytes.HIGH_BITS) != 0 || hour > 23) {
      return -1;
    }
    long second = hour * 3600 + (pairs >>> 24 & 0xFF) * 60 + (pairs >>> 48 & 0xFF);
    long whole = second * FixedWidthWriter.TENS[unit];
    if (to == point) {
      return whole;
    }
    int digits = to - point - 1;
    if (bytes[point] != '.' || digits == 0 || digits > mostDigits) {
      return -1;
    }
    int count = Math.min(digits, Long.BYTES);
    long word = PlainNumber.values(Bytes.word(bytes, point + 1)) << (-8 * count);
    if (PlainNumber.nonDigits(word) != 0 || !ByteText.isDigit(bytes[to - 1])) {
      return -1;
    }
    long ninth = digits > count ? bytes[to - 1] - '0' : 0;
    return whole + PlainNumber.valueOf(word) * FixedWidthWriter.TENS[unit - count] + ninth;
  }

  /** Where {@code Z}, {@code +01} or {@code +01:00} would start, at the end of a whole time. */
  static int offsetStart(byte[] bytes, int end) {
    return bytes[end - 1] == 'Z' ? end - 1 : bytes[end - 3] == ':' ? end - 6 : end - 3;
  }

  /** The seconds east of UTC, or {@link #NO_OFFSET}. */
  static int offset(byte[] bytes, int at, int end) {
    if (end - at == 1) {
      return 0;
    }
    int hours = pair(bytes, at + 1);
    int minutes = end - at == 3 ? 0 : pair(bytes, at + 4);
    if ((bytes[at] != '+' && bytes[at] != '-')
        || (hours | minutes) < 0
        || hours > 14
        || minutes > 59) {
      return NO_OFFSET;
    }
    return (hours * 3600 + minutes * 60) * (bytes[at] == '-' ? -1 : 1);
  }

  /** Two digits, or a number so far below zero that any sum with it stays there. */
  private static int pair(byte[] bytes, int at) {
    int tens = bytes[at] - '0';
    int ones = bytes[at + 1] - '0';
    return (tens | ones | (9 - tens) | (9 - ones)) < 0 ? -100_000 : tens * 10 + ones;
  }
}
