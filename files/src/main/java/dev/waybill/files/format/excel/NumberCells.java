package dev.waybill.files.format.excel;

import com.fasterxml.jackson.core.io.NumberInput;
import dev.waybill.api.batch.Utf8Builder;
import dev.waybill.files.format.Bytes;
import dev.waybill.files.format.excel.Cell.Kind;
import dev.waybill.files.format.excel.NumberFormat.Meaning;
import java.time.LocalDate;

/** Turns the double that a cell stores into the number, code, date or time that it stands for. */
final class NumberCells {
  private static final int SHOWN_BY_EXCEL = 15;

  /** A number that Excel shows with no more digits than this has only noise beyond them. */
  private static final int MOST_DIGITS_BEFORE_NOISE = 13;

  private static final long MILLIS_PER_DAY = 86_400_000;
  private static final long DAY_ZERO_1900 = LocalDate.of(1899, 12, 30).toEpochDay();
  private static final long DAY_ZERO_1904 = LocalDate.of(1904, 1, 1).toEpochDay();
  private static final int LAST_PLAIN_YEAR = 9999;
  private static final int LONGEST_MOMENT = "2024-03-01 14:30:00.125".length();

  /** The serial of 1900-02-29, a day that only spreadsheets have. */
  private static final long FALSE_LEAP_DAY = 60;

  private static final double LARGEST_SERIAL = 2_958_466;

  /** A time of day that passed midnight is a sum of times, unless it is large enough for a date. */
  private static final long LONGEST_SUM_IN_DAYS = 366;

  private final boolean countsFrom1904;

  NumberCells(boolean countsFrom1904) {
    this.countsFrom1904 = countsFrom1904;
  }

  /** Any thread may ask. */
  Cell cell(Cell written, NumberFormat format) {
    Meaning meaning = format.meaning();
    if (meaning == Meaning.NUMBER && isSpelled(written)) {
      return written;
    }
    int column = written.column();
    String stored = written.text().strip();
    if (meaning == Meaning.NUMBER && isWhole(stored)) {
      return Cell.of(column, Kind.NUMBER, stored);
    }
    double value;
    try {
      value = NumberInput.parseDouble(stored, true);
    } catch (NumberFormatException e) {
      return Cell.of(column, Kind.ERROR, stored);
    }
    if (!Double.isFinite(value)) {
      return Cell.of(column, Kind.ERROR, stored);
    }
    return switch (meaning) {
      case NUMBER -> number(column, value);
      case CODE -> {
        Cell number =
            isWhole(stored) ? Cell.of(column, Kind.NUMBER, stored) : number(column, value);
        yield value >= 0 && isWhole(number.text())
            ? Cell.of(column, Kind.CODE, format.code(number.text()))
            : number;
      }
      case DATE, TIMESTAMP, TIME, DURATION ->
          Math.abs(value) < LARGEST_SERIAL ? moment(column, value, meaning) : number(column, value);
    };
  }

  /**
   * Whether a number is written as it would be spelled: with no exponent, no needless zero, and so
   * few digits that they are a double's shortest.
   */
  private static boolean isSpelled(Cell number) {
    byte[] bytes = number.bytes();
    int to = number.to();
    int first = bytes[number.from()] == '-' ? number.from() + 1 : number.from();
    if (first == to || to - first > SHOWN_BY_EXCEL) {
      return false;
    }
    int point = to;
    for (int i = first; i < to; i++) {
      if (bytes[i] < '0' || bytes[i] > '9') {
        if (bytes[i] != '.' || point < to) {
          return false;
        }
        point = i;
      }
    }
    if (point == to) {
      return bytes[first] != '0' || to - number.from() == 1;
    }
    return point > first && bytes[to - 1] > '0' && (bytes[first] != '0' || point == first + 1);
  }

  /** Whole numbers stay as written: other programs than Excel write ids of 16 digits and more. */
  private static boolean isWhole(String text) {
    int first = text.startsWith("-") ? 1 : 0;
    for (int i = first; i < text.length(); i++) {
      if (text.charAt(i) < '0' || text.charAt(i) > '9') {
        return false;
      }
    }
    return text.equals("0") || (text.length() > first && text.charAt(first) != '0');
  }

  private static Cell number(int column, double value) {
    Digits shortest = Digits.of(value);
    Digits shown = shortest.precision() > SHOWN_BY_EXCEL ? shortest.rounded(SHOWN_BY_EXCEL) : null;
    boolean isFraction = shown != null && shown.writtenPrecision() > MOST_DIGITS_BEFORE_NOISE;
    Cell stored = shortest.cell(column, isFraction ? Kind.FRACTION : Kind.NUMBER);
    return shown == null || isFraction ? stored : shown.cell(column, Kind.NUMBER).storedAs(stored);
  }

  /** Excel's finest unit is the millisecond; what a serial holds below that is rounding error. */
  private Cell moment(int column, double serial, Meaning meaning) {
    long millis = Math.round(serial * MILLIS_PER_DAY);
    long days = Math.floorDiv(millis, MILLIS_PER_DAY);
    long timeOfDay = Math.floorMod(millis, MILLIS_PER_DAY);
    Utf8Builder text = new Utf8Builder(LONGEST_MOMENT + Bytes.SLACK);
    Kind kind;
    if (meaning == Meaning.DURATION
        || (meaning == Meaning.TIME && days != 0 && days < LONGEST_SUM_IN_DAYS)) {
      kind = Kind.DURATION;
      appendClock(millis < 0 ? text.put('-') : text, Math.abs(millis));
    } else if (days == 0 && (meaning == Meaning.TIME || (!countsFrom1904 && timeOfDay != 0))) {
      kind = Kind.TIME;
      appendClock(text, timeOfDay);
    } else {
      boolean isDate = meaning == Meaning.DATE && timeOfDay == 0;
      kind = !appendDay(text, days) ? Kind.ERROR : isDate ? Kind.DATE : Kind.TIMESTAMP;
      if (!isDate) {
        appendClock(text.put(' '), timeOfDay);
      }
    }
    return Cell.of(column, kind, text.bytes(), 0, text.length());
  }

  /** Returns false for a day that no calendar has. */
  private boolean appendDay(Utf8Builder text, long days) {
    if (!countsFrom1904 && (days == 0 || days == FALSE_LEAP_DAY)) {
      text.append(days == 0 ? "1900-01-00" : "1900-02-29");
      return false;
    }
    LocalDate date =
        LocalDate.ofEpochDay(
            countsFrom1904
                ? DAY_ZERO_1904 + days
                : DAY_ZERO_1900 + (days > 0 && days < FALSE_LEAP_DAY ? days + 1 : days));
    if (date.getYear() < 0 || date.getYear() > LAST_PLAIN_YEAR) {
      text.put(date.getYear() < 0 ? '-' : '+');
    }
    text.appendDigits(Math.abs(date.getYear()), 4);
    text.put('-').appendPair(date.getMonthValue()).put('-').appendPair(date.getDayOfMonth());
    return true;
  }

  private static void appendClock(Utf8Builder text, long millis) {
    long seconds = millis / 1000;
    text.appendDigits(seconds / 3600, 2);
    text.put(':').appendPair((int) (seconds / 60 % 60)).put(':').appendPair((int) (seconds % 60));
    if (millis % 1000 != 0) {
      text.put('.').appendDigits(millis % 1000, 3);
    }
  }
}
