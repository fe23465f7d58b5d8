package dev.waybill.files.format.typing;

import static dev.waybill.files.format.notation.ByteText.isDigit;

import dev.waybill.files.format.notation.ByteText;
import java.time.Year;

/** The parts of a date or time, and a cursor that reads them. Reused from value to value. */
final class Moment {
  static final int NO_DAY = Integer.MIN_VALUE;
  static final int SECONDS_PER_DAY = 86_400;

  private static final String[] MONTHS = {
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december"
  };
  private static final String[] WEEKDAYS = {
    "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"
  };

  // By month. Years are counted from March, so that a leap day is their last.
  private static final int[] LENGTHS = {0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  private static final int[] DAYS_SINCE_MARCH = {
    0, 306, 337, 0, 31, 61, 92, 122, 153, 184, 214, 245, 275
  };
  private static final int DAYS_BEFORE_1970 = 719_469;

  boolean hasDate;
  boolean hasTime;
  boolean hasOffset;
  boolean shortYear;
  int hour;
  int minute;
  int second;
  int nanos;
  int fractionDigits;
  int offsetSeconds;

  /** How many digits the last {@link #number} had. */
  int length;

  private byte[] bytes = {};
  private int at;
  private int end;

  /** The day since 1970 of a date from year 1 on, or {@link #NO_DAY} if there is no such date. */
  static int epochDay(int year, int month, int day) {
    if (year < 1
        || month < 1
        || month > 12
        || day < 1
        || (day > LENGTHS[month] && !(month == 2 && day == 29 && Year.isLeap(year)))) {
      return NO_DAY;
    }
    int years = year + ((month - 3) >> 31);
    int centuries = years / 100;
    int leapDays = (years >> 2) - centuries + (centuries >> 2);
    return years * 365 + leapDays + DAYS_SINCE_MARCH[month] + day - DAYS_BEFORE_1970;
  }

  /** The year that two digits stand for, as in {@code strptime}: 1969 to 2068. */
  int fullYear(int twoDigits) {
    shortYear = true;
    return twoDigits + (twoDigits < 69 ? 2000 : 1900);
  }

  void start(byte[] text, int from, int to) {
    bytes = text;
    at = from;
    end = to;
    hasDate = hasTime = hasOffset = shortYear = false;
    hour = minute = second = nanos = fractionDigits = offsetSeconds = 0;
  }

  boolean atEnd() {
    return at == end;
  }

  int peek() {
    return at < end ? bytes[at] : 0;
  }

  boolean accept(int b) {
    boolean found = at < end && bytes[at] == b;
    at += found ? 1 : 0;
    return found;
  }

  boolean spaces() {
    int from = at;
    at = ByteText.trimStart(bytes, at, end);
    return at > from;
  }

  /** Reads up to {@code most} digits; -1 if there are none. */
  int number(int most) {
    int value = 0;
    for (length = 0; length < most && isDigit(peek()); length++) {
      value = value * 10 + bytes[at++] - '0';
    }
    return length == 0 ? -1 : value;
  }

  /** Reads the lower-case {@code word} in any letter case. */
  boolean word(String word) {
    boolean found = ByteText.isWord(bytes, at, Math.min(end, at + word.length()), word);
    at += found ? word.length() : 0;
    return found;
  }

  /** Reads an English month's name, whole or cut to three letters; -1 if there is none. */
  int monthName() {
    return name(MONTHS, "jfmasond");
  }

  boolean weekdayName() {
    return name(WEEKDAYS, "mtwfs") > 0;
  }

  private int name(String[] names, String initials) {
    int to = at;
    while (to < end && ByteText.isLetter(bytes[to])) {
      to++;
    }
    // Every text is asked this, and few start like a name.
    if (to - at < 3 || initials.indexOf(bytes[at] | 0x20) < 0) {
      return -1;
    }
    for (int i = 0; i < names.length; i++) {
      boolean usual = to - at <= 4 || to - at == names[i].length();
      if (usual && ByteText.startsWord(bytes, at, to, names[i])) {
        at = to;
        return i + 1;
      }
    }
    return -1;
  }

  /** Reads a second's fraction, in which only zeros may follow the ninth digit. */
  boolean fraction() {
    nanos = number(9);
    fractionDigits = length;
    for (int i = length; i < 9; i++) {
      nanos *= 10;
    }
    while (peek() == '0') {
      at++;
    }
    return fractionDigits > 0;
  }

  /** Reads AM or PM after a valid hour, and applies it. */
  boolean halfOfDay() {
    if (hour < 1 || hour > 12) {
      return false;
    }
    boolean afternoon = word("pm") || word("p.m.");
    boolean found = afternoon || word("am") || word("a.m.");
    hour = found ? hour % 12 + (afternoon ? 12 : 0) : hour;
    return found;
  }

  /** Reads {@code Z}, {@code UTC}, {@code +02}, {@code -0330}, {@code GMT+05:45} and the like. */
  boolean offset() {
    hasOffset = true;
    boolean named = word("utc") || word("gmt");
    boolean west = accept('-');
    if (!west && !accept('+')) {
      return named || word("z");
    }
    int hours = number(2);
    if (hours < 0) {
      return false;
    }
    int minutes = accept(':') || isDigit(peek()) ? twoDigits() : 0;
    int seconds = accept(':') ? twoDigits() : 0;
    offsetSeconds = (hours * 3600 + minutes * 60 + seconds) * (west ? -1 : 1);
    return hours <= 18 && minutes >= 0 && minutes < 60 && seconds >= 0 && seconds < 60;
  }

  /** Reads exactly two digits; -1 if they are not there. */
  int twoDigits() {
    int value = number(2);
    return length == 2 ? value : -1;
  }

  boolean isValidTime() {
    return hour >= 0 && hour < 24 && minute >= 0 && minute < 60 && second >= 0 && second < 60;
  }

  boolean isEndOfDay() {
    return hour == 24 && minute == 0 && second == 0 && nanos == 0;
  }

  int secondOfDay() {
    return hour * 3600 + minute * 60 + second;
  }
}
