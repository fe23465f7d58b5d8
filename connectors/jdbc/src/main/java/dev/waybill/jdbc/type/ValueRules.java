package dev.waybill.jdbc.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.Texts;
import dev.waybill.api.batch.BatchLayout;
import java.time.LocalDate;
import java.util.concurrent.TimeUnit;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeNanoVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VarCharVector;

/** The rules that several dialects share. */
public final class ValueRules {
  private static final long MICROS_PER_DAY = TimeUnit.DAYS.toMicros(1);

  private ValueRules() {}

  public static ValueRule finite() {
    return (vector, row) ->
        vector instanceof FloatingPointVector numbers
                && !Double.isFinite(numbers.getValueAsDouble(row))
            ? "is no finite number, and the column holds only those; convert it in --select"
            : null;
  }

  public static ValueRule noNegativeZero() {
    return (vector, row) ->
        vector instanceof FloatingPointVector numbers
                && Double.compare(numbers.getValueAsDouble(row), -0.0) == 0
            ? "is a negative zero, which a merge into this database would take for 0; convert it in --select"
            : null;
  }

  /** Dates and timestamps from the year {@code first} to 9999. */
  public static ValueRule years(int first) {
    long least = LocalDate.of(first, 1, 1).toEpochDay();
    long most = LocalDate.of(9999, 12, 31).toEpochDay();
    String refusal =
        "is outside the years %s to 9999, which the column holds; convert it in --select"
            .formatted(first);
    return (vector, row) -> {
      long day = epochDay(vector, row);
      return day < least || day > most ? refusal : null;
    };
  }

  /** The day of a date or timestamp; far outside every calendar for an infinity. */
  public static long epochDay(FieldVector vector, int row) {
    if (vector instanceof DateDayVector dates) {
      return dates.get(row);
    }
    TimeStampVector times = (TimeStampVector) vector;
    long ticks = times.get(row);
    return ticks == BatchLayout.TIMESTAMP_INFINITY || ticks == -BatchLayout.TIMESTAMP_INFINITY
        ? ticks
        : Math.floorDiv(ticks, TimeUnit.DAYS.toNanos(1) / JavaValues.nanosPerTick(times));
  }

  public static ValueRule beforeMidnight() {
    return (vector, row) ->
        (vector instanceof TimeMicroVector micros && micros.get(row) >= MICROS_PER_DAY)
                || (vector instanceof TimeNanoVector nanos
                    && nanos.get(row) >= MICROS_PER_DAY * 1000)
            ? "is past the last time of day that the column holds; convert it in --select"
            : null;
  }

  /** For a binary column that pads shorter values. */
  public static ValueRule exactBytes(long length) {
    return (vector, row) ->
        vector instanceof VarBinaryVector bytes && bytes.getValueLength(row) != length
            ? "is not %s long, as every value of the column is; make the column one of varying length"
                .formatted(Texts.count(length, "byte"))
            : null;
  }

  public static ValueRule text(Predicate<String> holds, String refusal) {
    return ValueRule.of(
        VarCharVector.class,
        (texts, row) -> holds.test(new String(texts.get(row), UTF_8)) ? null : refusal);
  }

  /** Text of at most this many UTF-16 units. Databases cut spaces beyond that in silence. */
  public static ValueRule longest(int length) {
    return text(
        text -> text.length() <= length,
        "is longer than the column's %s; widen the column"
            .formatted(Texts.count(length, "character")));
  }

  /** For timestamps that count microseconds. */
  public static ValueRule micros(LongPredicate holds, String refusal) {
    return (vector, row) ->
        vector instanceof TimeStampVector times && !holds.test(times.get(row)) ? refusal : null;
  }
}
