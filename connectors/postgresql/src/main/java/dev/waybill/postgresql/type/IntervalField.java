package dev.waybill.postgresql.type;

import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** The smallest field of a type such as {@code interval day to hour}; the server drops the rest. */
public enum IntervalField {
  SECOND(12),
  MINUTE(11),
  HOUR(10),
  DAY(3),
  MONTH(1),
  YEAR(2);

  private final int bit;

  IntervalField(int bit) {
    this.bit = bit;
  }

  /** Reads the field mask of a typmod. */
  static IntervalField smallestOf(int mask) {
    return Arrays.stream(values())
        .filter(field -> (mask >> field.bit & 1) != 0)
        .findFirst()
        .orElse(SECOND);
  }

  /** Refuses an interval that has a part below this field. */
  public void check(int months, int days, long nanos) {
    boolean kept =
        switch (this) {
          case SECOND -> true;
          case MINUTE -> nanos % TimeUnit.MINUTES.toNanos(1) == 0;
          case HOUR -> nanos % TimeUnit.HOURS.toNanos(1) == 0;
          case DAY -> nanos == 0;
          case MONTH -> nanos == 0 && days == 0;
          case YEAR -> nanos == 0 && days == 0 && months % 12 == 0;
        };
    if (!kept) {
      throw ValueRefusal.tooFine("would be cut to whole " + name().toLowerCase(Locale.ROOT) + "s");
    }
  }
}
