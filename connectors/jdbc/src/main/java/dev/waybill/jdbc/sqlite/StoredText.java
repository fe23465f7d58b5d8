package dev.waybill.jdbc.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * A value that SQLite stores as text, and the dates, times and decimals that it may spell. A time
 * of the right shape that does not exist is a {@link DateTimeException}.
 */
final class StoredText {
  private static final int DATE_LENGTH = "2024-03-01".length();
  private static final int CLOCK_END = "2024-03-01 14:30:00".length();
  private static final int OFFSET_LENGTH = "+01:00".length();
  private static final int FRACTION_DIGITS = 6;
  private static final int NANO_DIGITS = 9;
  private static final int DECIMAL_DIGITS = 38;

  private final byte[] bytes;

  StoredText(byte[] utf8) {
    bytes = utf8;
  }

  byte[] bytes() {
    return bytes;
  }

  /** Null unless it is written as 2024-03-01. */
  @Nullable LocalDate date() {
    return bytes.length == DATE_LENGTH ? day() : null;
  }

  /** Null unless it is written as 2024-03-01 14:30:00, perhaps with a T and with a fraction. */
  @Nullable LocalDateTime timestamp() {
    return timestamp(bytes.length);
  }

  /** The time in UTC; null unless it is a timestamp that ends in Z or as in +01:00. */
  @Nullable LocalDateTime instant() {
    if (bytes.length <= CLOCK_END) {
      return null;
    }
    if (bytes[bytes.length - 1] == 'Z') {
      return timestamp(bytes.length - 1);
    }
    int at = bytes.length - OFFSET_LENGTH;
    int sign = bytes[at] == '+' ? 1 : bytes[at] == '-' ? -1 : 0;
    int hours = pair(at + 1);
    int minutes = pair(at + 4);
    LocalDateTime local =
        sign == 0 || bytes[at + 3] != ':' || (hours | minutes) < 0 ? null : timestamp(at);
    return local == null
        ? null
        : local.minusSeconds(
            ZoneOffset.ofHoursMinutes(sign * hours, sign * minutes).getTotalSeconds());
  }

  private @Nullable LocalDateTime timestamp(int end) {
    if (end < CLOCK_END
        || (bytes[DATE_LENGTH] != ' ' && bytes[DATE_LENGTH] != 'T')
        || bytes[13] != ':'
        || bytes[16] != ':') {
      return null;
    }
    int hour = pair(11);
    int minute = pair(14);
    int second = pair(17);
    int nanos = end == CLOCK_END ? 0 : nanos(end);
    LocalDate day = (hour | minute | second | nanos) < 0 ? null : day();
    return day == null ? null : LocalDateTime.of(day, LocalTime.of(hour, minute, second, nanos));
  }

  /** Negative unless a point and a fraction follow the seconds. */
  private int nanos(int end) {
    int digits = end - CLOCK_END - 1;
    return bytes[CLOCK_END] != '.' || digits < 1 || digits > FRACTION_DIGITS
        ? -1
        : (int) (number(CLOCK_END + 1, end) * ShortDecimals.TENS[NANO_DIGITS - digits]);
  }

  private @Nullable LocalDate day() {
    int century = pair(0);
    int year = pair(2);
    int month = pair(5);
    int day = pair(8);
    return bytes[4] != '-' || bytes[7] != '-' || (century | year | month | day) < 0
        ? null
        : LocalDate.of(100 * century + year, month, day);
  }

  /** Two digits; negative if they are none. */
  private int pair(int at) {
    int tens = bytes[at] - '0';
    int ones = bytes[at + 1] - '0';
    return (tens | ones | 9 - tens | 9 - ones) < 0 ? -1 : 10 * tens + ones;
  }

  /** Up to 18 digits; -1 if they are none. */
  private long number(int from, int to) {
    long number = 0;
    int wrong = 0;
    for (int at = from; at < to; at++) {
      int digit = bytes[at] - '0';
      wrong |= digit | 9 - digit;
      number = 10 * number + digit;
    }
    return wrong < 0 ? -1 : number;
  }

  /** Where the digits start: behind a minus. */
  int firstDigit() {
    return bytes.length > 0 && bytes[0] == '-' ? 1 : 0;
  }

  /** Where the whole digits end; -1 unless it is a plain decimal, with no needless zero first. */
  int decimalPoint() {
    int first = firstDigit();
    int point = skipDigits(first);
    int fraction = bytes.length - point - 1;
    boolean plain =
        point > first
            && point - first <= DECIMAL_DIGITS
            && (bytes[first] != '0' || point == first + 1)
            && (point == bytes.length
                || (bytes[point] == '.'
                    && fraction > 0
                    && fraction <= DECIMAL_DIGITS
                    && skipDigits(point + 1) == bytes.length));
    return plain ? point : -1;
  }

  private int skipDigits(int from) {
    int at = from;
    while (at < bytes.length && bytes[at] >= '0' && bytes[at] <= '9') {
      at++;
    }
    return at;
  }

  @Override
  public String toString() {
    return new String(bytes, UTF_8);
  }
}
