package dev.waybill.postgresql.encode;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.batch.BatchLayout;
import dev.waybill.postgresql.type.IntervalField;
import dev.waybill.postgresql.type.ValueRefusal;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.FieldVector;

/** Dates, times and intervals in binary COPY, where days count from the year 2000. */
final class TimeEncoders {
  private static final long MICROS_PER_DAY = TimeUnit.DAYS.toMicros(1);
  private static final int EPOCH_DAY = (int) LocalDate.of(2000, 1, 1).toEpochDay();
  private static final int FIRST_DAY = (int) LocalDate.of(-4713, 11, 24).toEpochDay();
  private static final int LAST_DAY = (int) LocalDate.of(5_874_897, 12, 31).toEpochDay();
  private static final Pattern ZONED_TIME =
      Pattern.compile("(\\d+):(\\d+):(\\d+)(?:\\.(\\d{1,6}))?([-+][\\d:]+)");

  private TimeEncoders() {}

  static FieldEncoder dates(FieldVector vector) {
    return new FixedWidthEncoders.FourBytes(
        vector, FIRST_DAY, LAST_DAY, EPOCH_DAY, TimeEncoders::infiniteDate);
  }

  private static int infiniteDate(int day) {
    if (day != BatchLayout.DATE_INFINITY && day != -BatchLayout.DATE_INFINITY) {
      throw ValueRefusal.outOfRange("date, 4714 BC to 5874897");
    }
    return day > 0 ? Integer.MAX_VALUE : Integer.MIN_VALUE;
  }

  static FieldEncoder timestamps(FieldVector vector) {
    return new FixedWidthEncoders.EightBytes(
        vector,
        FIRST_DAY * MICROS_PER_DAY,
        BatchLayout.TIMESTAMP_INFINITY - 1,
        EPOCH_DAY * MICROS_PER_DAY,
        TimeEncoders::infiniteTimestamp);
  }

  private static long infiniteTimestamp(long micros) {
    if (micros != BatchLayout.TIMESTAMP_INFINITY && micros != -BatchLayout.TIMESTAMP_INFINITY) {
      throw ValueRefusal.outOfRange("timestamp, which starts in 4714 BC");
    }
    return micros > 0 ? Long.MAX_VALUE : Long.MIN_VALUE;
  }

  static FieldEncoder zonedTimes(FieldVector vector) {
    return new FieldEncoder.Variable(vector) {
      @Override
      void write(int row, CopyBuffer out) {
        Matcher time = ZONED_TIME.matcher(text(row));
        if (!time.matches()) {
          throw new IllegalStateException("a TIMETZ is not in its batch layout: " + text(row));
        }
        long seconds = 0;
        for (int part = 1; part <= 3; part++) {
          seconds = seconds * 60 + Integer.parseInt(time.group(part));
        }
        String fraction = requireNonNullElse(time.group(4), "") + "000000";
        int start = out.field(Long.BYTES + Integer.BYTES);
        out.setLong(start, seconds * 1_000_000 + Integer.parseInt(fraction, 0, 6, 10));
        // The server counts seconds west of Greenwich.
        out.setInt(start + Long.BYTES, -ZoneOffset.of(time.group(5)).getTotalSeconds());
      }
    };
  }

  static FieldEncoder intervals(FieldVector vector, IntervalField smallest) {
    return new FieldEncoder.Fixed(vector) {
      @Override
      void write(int row, CopyBuffer out) {
        int months = MemoryUtil.getInt(data + 16L * row);
        int days = MemoryUtil.getInt(data + 16L * row + 4);
        long nanos = MemoryUtil.getLong(data + 16L * row + 8);
        smallest.check(months, days, nanos);
        int start = out.field(16);
        out.setLong(start, nanos / 1000);
        out.setInt(start + 8, days);
        out.setInt(start + 12, months);
      }
    };
  }
}
