package dev.waybill.files.write.excel;

import dev.waybill.api.type.TypeKind;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;

/** Excel's dates and times: days since the end of 1899, to the millisecond. */
final class Serials {
  static final long MILLIS_PER_DAY = 86_400_000;

  private static final long DAY_ZERO = LocalDate.of(1899, 12, 30).toEpochDay();

  /** Excel has a 29 February 1900, so programs disagree on the days before it. */
  private static final long FIRST_DAY = LocalDate.of(1900, 3, 1).toEpochDay();

  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

  private Serials() {}

  static boolean holdsDay(long epochDay) {
    return epochDay >= FIRST_DAY && epochDay <= LAST_DAY;
  }

  static long ofDay(long epochDay) {
    return epochDay - DAY_ZERO;
  }

  static double ofMoment(long epochMillis) {
    return ofTime(epochMillis - DAY_ZERO * MILLIS_PER_DAY);
  }

  static double ofTime(long millis) {
    return (double) millis / MILLIS_PER_DAY;
  }

  /** In ISO 8601, the date, time or timestamp that a serial stands for. */
  static String text(double serial, TypeKind kind) {
    LocalDateTime moment =
        LocalDate.ofEpochDay(DAY_ZERO)
            .atStartOfDay()
            .plus(Duration.ofMillis(Math.round(serial * MILLIS_PER_DAY)));
    return moment.format(
        kind == TypeKind.DATE
            ? DateTimeFormatter.ISO_LOCAL_DATE
            : kind == TypeKind.TIME
                ? DateTimeFormatter.ISO_LOCAL_TIME
                : DateTimeFormatter.ISO_LOCAL_DATE_TIME);
  }
}
