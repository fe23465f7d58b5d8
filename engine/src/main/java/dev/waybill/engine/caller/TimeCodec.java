package dev.waybill.engine.caller;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntervalMonthDayNanoVector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeNanoVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.holders.NullableIntervalMonthDayNanoHolder;
import org.jspecify.annotations.Nullable;

/**
 * Times and timestamps, which count microseconds until a value has nanoseconds. Their raw form is
 * the days since 1970 and the nanoseconds of the day.
 */
final class TimeCodec implements Codec {
  private static final long NANOS_PER_MICRO = 1000;
  private static final long NANOS_PER_DAY = TimeUnit.DAYS.toNanos(1);
  private static final long MICROS_PER_DAY = TimeUnit.DAYS.toMicros(1);

  private final TypeKind kind;
  private final Function<Object, LocalDateTime> inUtc;
  private final NullableIntervalMonthDayNanoHolder held = new NullableIntervalMonthDayNanoHolder();
  private boolean hasNanos;
  private boolean hasFarYears;

  private TimeCodec(TypeKind kind, Function<Object, LocalDateTime> inUtc) {
    this.kind = kind;
    this.inUtc = inUtc;
  }

  /** Null if the type is no time or timestamp. */
  static @Nullable Codec of(Class<?> type) {
    if (type == LocalTime.class) {
      return new TimeCodec(TypeKind.TIME, value -> LocalDate.EPOCH.atTime((LocalTime) value));
    }
    if (type == LocalDateTime.class) {
      return new TimeCodec(TypeKind.TIMESTAMP, value -> (LocalDateTime) value);
    }
    if (type == Instant.class || type == OffsetDateTime.class || type == ZonedDateTime.class) {
      return new TimeCodec(
          TypeKind.TIMESTAMPTZ,
          value -> LocalDateTime.ofInstant(Instant.from((TemporalAccessor) value), ZoneOffset.UTC));
    }
    return null;
  }

  @Override
  public DataType type() {
    return fellBackToText()
        ? DataType.VARCHAR
        : DataType.sized(kind, hasNanos ? DataType.NANOSECONDS : DataType.MICROSECONDS);
  }

  @Override
  public DataType rawType() {
    return DataType.sized(TypeKind.INTERVAL, DataType.NANOSECONDS);
  }

  @Override
  public boolean dependsOnValues() {
    return true;
  }

  /** Nanoseconds reach only the years 1678 to 2261. */
  @Override
  public boolean fellBackToText() {
    return hasNanos && hasFarYears;
  }

  @Override
  public long write(Object value, FieldVector raw, int row) {
    LocalDateTime time;
    try {
      time = inUtc.apply(value);
    } catch (DateTimeException e) {
      throw tooFar(value);
    }
    long days = time.toLocalDate().toEpochDay();
    if (Math.abs(days) >= Long.MAX_VALUE / MICROS_PER_DAY) {
      throw tooFar(value);
    }
    long nanos = time.toLocalTime().toNanoOfDay();
    hasNanos |= nanos % NANOS_PER_MICRO != 0;
    hasFarYears |= Math.abs(days) >= Long.MAX_VALUE / NANOS_PER_DAY;
    ((IntervalMonthDayNanoVector) raw).setSafe(row, 0, (int) days, nanos);
    return 2L * Long.BYTES;
  }

  private static Misfit tooFar(Object value) {
    return new Misfit(value, "is beyond the years of a timestamp; pass null, or text");
  }

  @Override
  public void copy(FieldVector raw, FieldVector typed, int row) {
    ((IntervalMonthDayNanoVector) raw).get(row, held);
    if (typed instanceof VarCharVector texts) {
      String text =
          LocalDate.ofEpochDay(held.days)
              + " "
              + LocalTime.ofNanoOfDay(held.nanoseconds).format(DateTimeFormatter.ISO_LOCAL_TIME)
              + (kind == TypeKind.TIMESTAMPTZ ? "+00" : "");
      texts.setSafe(row, text.getBytes(UTF_8));
      return;
    }
    long count =
        hasNanos
            ? held.days * NANOS_PER_DAY + held.nanoseconds
            : held.days * MICROS_PER_DAY + held.nanoseconds / NANOS_PER_MICRO;
    if (typed instanceof TimeStampVector timestamps) {
      timestamps.setSafe(row, count);
    } else if (typed instanceof TimeNanoVector times) {
      times.setSafe(row, count);
    } else {
      ((TimeMicroVector) typed).setSafe(row, count);
    }
  }
}
