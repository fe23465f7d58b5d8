package dev.waybill.engine.format.typing;

/** Reads the fixed-width parts of {@code 2024-01-31 18:20:00}. The caller checks the length. */
final class IsoText {
  static final int DATE_LENGTH = 10;
  static final int TIME_LENGTH = 8;

  private IsoText() {}

  /** The day since 1970, or {@link Moment#NO_DAY}. */
  static int day(byte[] bytes, int at) {
    if (bytes[at + 4] != '-' || bytes[at + 7] != '-') {
      return Moment.NO_DAY;
    }
    int year = pair(bytes, at) * 100 + pair(bytes, at + 2);
    return Moment.epochDay(year, pair(bytes, at + 5), pair(bytes, at + 8));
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

  /** Two digits, or a number so far below zero that any sum with it stays there. */
  private static int pair(byte[] bytes, int at) {
    int tens = bytes[at] - '0';
    int ones = bytes[at + 1] - '0';
    return (tens | ones | (9 - tens) | (9 - ones)) < 0 ? -100_000 : tens * 10 + ones;
  }
}
