package dev.waybill.files.format.typing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import java.io.Serializable;

/** A format in the notation of {@code strptime}. Immutable. */
final class DatePattern implements Serializable {
  private static final String FIELDS = "YymdejbBhaAHIMSfgnpzZ%";

  private final byte[] pattern;
  private final int order;

  DatePattern(String option, String format) {
    String plain = format.replace("%-", "%").replace("%F", "%Y-%m-%d").replace("%T", "%H:%M:%S");
    StringBuilder fields = new StringBuilder();
    for (int i = plain.indexOf('%'); i >= 0; i = plain.indexOf('%', i + 2)) {
      fields.append(i + 1 < plain.length() ? plain.charAt(i + 1) : ' ');
    }
    int year = firstOf(fields, "Yy");
    int month = firstOf(fields, "mbBhj");
    int day = firstOf(fields, "dej");
    if (year < 0 || month < 0 || day < 0 || fields.chars().anyMatch(c -> FIELDS.indexOf(c) < 0)) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          option
              + " "
              + Texts.quote(format)
              + " is no format of a year, month and day; write it like %d/%m/%Y or"
              + " '%m/%d/%y %I:%M:%S.%f %p %z'");
    }
    pattern = plain.getBytes(UTF_8);
    if (year < month && year < day) {
      order = TimeText.YEAR_FIRST;
    } else {
      order = day < month ? TimeText.DAY_FIRST : TimeText.MONTH_FIRST;
    }
  }

  private static int firstOf(CharSequence fields, String letters) {
    for (int i = 0; i < fields.length(); i++) {
      if (letters.indexOf(fields.charAt(i)) >= 0) {
        return i;
      }
    }
    return -1;
  }

  /** The order of day, month and year, as a spelling of {@link TimeText}. */
  int order() {
    return order;
  }

  /** Reads all that is left of a moment's text, and returns its day or {@link Moment#NO_DAY}. */
  int read(Moment moment) {
    int year = -1;
    int month = -1;
    int day = -1;
    int dayOfYear = -1;
    for (int i = 0; i < pattern.length; i++) {
      boolean found = true;
      if (pattern[i] != '%') {
        found = moment.accept(pattern[i]);
      } else {
        byte field = pattern[++i];
        switch (field) {
          case 'Y' -> {
            year = moment.number(4);
            found = moment.length == 4;
          }
          case 'y' -> {
            year = moment.fullYear(moment.number(2));
            found = moment.length == 2;
          }
          case 'm' -> month = moment.number(2);
          case 'b', 'B', 'h' -> month = moment.monthName();
          case 'd', 'e' -> {
            moment.spaces();
            day = moment.number(2);
          }
          case 'j' -> dayOfYear = moment.number(3);
          case 'a', 'A' -> found = moment.weekdayName();
          case '%' -> found = moment.accept('%');
          default -> found = readTimeField(moment, field);
        }
      }
      if (!found) {
        return Moment.NO_DAY;
      }
    }
    moment.hasDate = true;
    if (!moment.atEnd() || !moment.isValidTime() || year < 1) {
      return Moment.NO_DAY;
    }
    if (dayOfYear < 1) {
      return Moment.epochDay(year, month, day);
    }
    int counted = Moment.epochDay(year, 1, 1) + dayOfYear - 1;
    return counted <= Moment.epochDay(year, 12, 31) ? counted : Moment.NO_DAY;
  }

  private static boolean readTimeField(Moment moment, byte field) {
    moment.hasTime = true;
    switch (field) {
      case 'H', 'I' -> moment.hour = moment.number(2);
      case 'M' -> moment.minute = moment.number(2);
      case 'S' -> moment.second = moment.number(2);
      case 'p' -> {
        return moment.halfOfDay();
      }
      case 'z', 'Z' -> {
        return moment.offset();
      }
      default -> {
        return moment.fraction();
      }
    }
    return true;
  }
}
