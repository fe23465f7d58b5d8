package dev.waybill.files.format.typing;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads the fixed-width parts of {@code 2024-01-31 18:20:00}. The caller checks the length. */
final class IsoText {
  static final int DATE_LENGTH = 10;
  static final int TIME_LENGTH = 8;
  static final int NO_OFFSET = Integer.MIN_VALUE;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** The text {@code 0000-00-}. */
  private static final long YEAR_AND_MONTH = 0x2D30302D30303030L;

  /** What can be added to a digit's value, or a dash's zero, without setting its high bit. */
  private static final long DIGIT_ROOM = 0x7F76767F76767676L;

  private static final long HIGH_BITS = 0x8080808080808080L;

  private IsoText() {}

  /** The day since 1970, or {@link Moment#NO_DAY}. */
  static int day(byte[] bytes, int at) {
    // Digits become their values, and the dashes zero.
    long head = (long) WORDS.get(bytes, at) ^ YEAR_AND_MONTH;
    if ((((head + DIGIT_ROOM) | head) & HIGH_BITS) != 0) {
      return Moment.NO_DAY;
    }
    long pairs = head * 10 + (head >>> 8);
    int year = (int) (pairs & 0xFF) * 100 + (int) (pairs >>> 16 & 0xFF);
    return Moment.epochDay(year, (int) (pairs >>> 40 & 0xFF), pair(bytes, at + 8));
  }

  /** The second of the day, or a negative number. */
  static int second(byte[] bytes, int at) {
    int hour = pair(bytes, at);
    int minute = pair(bytes, at + 3);
    int second = pair(bytes, at + 6);
    boolean valid =
        bytes[at + 2] == ':' && bytes[at + 5] == ':' && hour < 24 && minute < 60 && second < 60;
    return valid ? hour * 3600 + minute * 60 + second : -1;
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
