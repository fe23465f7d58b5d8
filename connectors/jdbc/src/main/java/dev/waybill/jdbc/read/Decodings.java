package dev.waybill.jdbc.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.batch.JsonSyntax;
import dev.waybill.api.batch.Utf8;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntervalMonthDayNanoVector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeNanoVector;
import org.apache.arrow.vector.TimeStampVector;
import org.jspecify.annotations.Nullable;

/** Reads each kind of value exactly, with no use of the machine's zone or the Julian calendar. */
public final class Decodings {
  /** Takes a value from a result; null for NULL. */
  public interface Getter<T> {
    @Nullable T get(ResultSet result, int column) throws SQLException;
  }

  private interface Setter<T> {
    void set(FieldVector vector, int row, T value);
  }

  private static final long NANOS_PER_MICRO = 1000;
  private static final long NANOS_PER_DAY = TimeUnit.DAYS.toNanos(1);

  private Decodings() {}

  /** The driver's own conversion to a class. */
  public static <T> Getter<T> as(Class<T> javaType) {
    return (result, column) -> result.getObject(column, javaType);
  }

  private static <T> Decoding fixed(DataType type, Getter<T> getter, Setter<T> setter) {
    return new Decoding(
        type,
        (result, column, vector, row) -> {
          T value;
          try {
            value = getter.get(result, column);
          } catch (DateTimeException e) {
            throw UndecodableValueException.refused(
                "", "is no day or time of the Gregorian calendar; read it as text in --select");
          }
          if (value != null) {
            try {
              setter.set(vector, row, value);
            } catch (ArithmeticException e) {
              throw UndecodableValueException.of(value, type);
            }
          }
          return 0;
        });
  }

  public static Decoding bool(Getter<Boolean> getter) {
    return fixed(
        DataType.BOOLEAN,
        getter,
        (vector, row, value) -> ((BitVector) vector).setSafe(row, value ? 1 : 0));
  }

  /** An integer that the driver's type guarantees to fit the kind. */
  public static Decoding integer(TypeKind kind) {
    return new Decoding(
        DataType.of(kind),
        (result, column, vector, row) -> {
          long value = result.getLong(column);
          if (value != 0 || !result.wasNull()) {
            ((BaseIntVector) vector).setWithPossibleTruncate(row, value);
          }
          return 0;
        });
  }

  /** An integer of 64 bits, which for UBIGINT count as unsigned. */
  public static Decoding integer(TypeKind kind, Getter<Long> getter) {
    return fixed(
        DataType.of(kind),
        getter,
        (vector, row, value) -> ((BaseIntVector) vector).setWithPossibleTruncate(row, value));
  }

  public static Decoding real() {
    return fixed(
        DataType.FLOAT,
        unlessNull(ResultSet::getFloat),
        (vector, row, value) -> ((Float4Vector) vector).setSafe(row, value));
  }

  public static Decoding floating(Getter<Double> getter) {
    return fixed(
        DataType.DOUBLE,
        getter,
        (vector, row, value) -> ((Float8Vector) vector).setSafe(row, value));
  }

  /** Makes a getter of a primitive give null for NULL. */
  public static <T> Getter<T> unlessNull(Getter<T> getter) {
    return (result, column) -> {
      T value = getter.get(result, column);
      return result.wasNull() ? null : value;
    };
  }

  public static Decoding decimal(DataType type, Getter<BigDecimal> getter) {
    return fixed(
        type,
        getter,
        (vector, row, value) -> {
          BigDecimal scaled = value.setScale(type.scale(), RoundingMode.UNNECESSARY);
          if (scaled.precision() > type.size()) {
            throw UndecodableValueException.of(value, type);
          }
          if (scaled.precision() <= 18) {
            ((DecimalVector) vector)
                .setSafe(row, scaled.scaleByPowerOfTen(type.scale()).longValue());
          } else {
            ((DecimalVector) vector).setSafe(row, scaled);
          }
        });
  }

  public static Decoding text(DataType type, Getter<String> getter) {
    return checkedUtf8(type, map(getter, Decodings::encode));
  }

  /** Text that the driver passes on as it came, and that should be UTF-8. */
  public static Decoding utf8(DataType type, Getter<byte[]> getter) {
    return checkedUtf8(
        type,
        (result, column) -> {
          byte[] text = getter.get(result, column);
          if (text != null && !Utf8.isValid(text, 0, text.length)) {
            throw UndecodableValueException.notUtf8(text);
          }
          return text;
        });
  }

  private static Decoding checkedUtf8(DataType type, Getter<byte[]> getter) {
    return bytes(type, type.kind() == TypeKind.JSON ? map(getter, Decodings::json) : getter);
  }

  private static byte[] json(byte[] text) {
    if (!JsonSyntax.isValid(text, 0, text.length)) {
      throw UndecodableValueException.refused(
          new String(text, UTF_8), "is not valid JSON; correct it, or cast it to text in --select");
    }
    return text;
  }

  private static byte[] encode(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    // Half of a surrogate pair becomes a question mark.
    if (!new String(bytes, UTF_8).equals(text)) {
      throw UndecodableValueException.refused(
          text, "is not valid Unicode; read it as binary in --select");
    }
    return bytes;
  }

  /** Binary values, or text that is known to be UTF-8. */
  public static Decoding bytes(DataType type, Getter<byte[]> getter) {
    return new Decoding(
        type,
        (result, column, vector, row) -> {
          byte[] value = getter.get(result, column);
          if (value == null) {
            return 0;
          }
          ((BaseVariableWidthVector) vector).setSafe(row, value);
          return value.length;
        });
  }

  public static Decoding date(Getter<LocalDate> getter) {
    return fixed(
        DataType.DATE,
        getter,
        (vector, row, value) ->
            ((DateDayVector) vector).setSafe(row, Math.toIntExact(value.toEpochDay())));
  }

  /** A time of day, given as the time since midnight. */
  public static Decoding time(int digits, Getter<Duration> getter) {
    DataType type = DataType.sized(TypeKind.TIME, digits);
    return fixed(
        type,
        getter,
        (vector, row, value) -> {
          long nanos = value.toNanos();
          if (nanos < 0 || nanos > NANOS_PER_DAY) {
            throw UndecodableValueException.of(value, type);
          }
          if (vector instanceof TimeNanoVector fine) {
            fine.setSafe(row, nanos);
          } else {
            ((TimeMicroVector) vector).setSafe(row, micros(nanos));
          }
        });
  }

  public static Decoding interval(Getter<Duration> getter) {
    return fixed(
        DataType.of(TypeKind.INTERVAL),
        getter,
        (vector, row, value) ->
            ((IntervalMonthDayNanoVector) vector).setSafe(row, 0, 0, value.toNanos()));
  }

  /** A TIMESTAMP, or a TIMESTAMPTZ that is given in UTC. */
  public static Decoding timestamp(DataType type, Getter<LocalDateTime> getter) {
    boolean nanos = type.inNanoseconds();
    return fixed(
        type,
        getter,
        (vector, row, value) -> {
          long whole =
              Math.multiplyExact(
                  value.toEpochSecond(ZoneOffset.UTC), nanos ? 1_000_000_000L : 1_000_000L);
          int fraction = value.get(ChronoField.NANO_OF_SECOND);
          ((TimeStampVector) vector)
              .setSafe(row, Math.addExact(whole, nanos ? fraction : micros(fraction)));
        });
  }

  private static long micros(long nanos) {
    if (nanos % NANOS_PER_MICRO != 0) {
      throw new ArithmeticException();
    }
    return nanos / NANOS_PER_MICRO;
  }

  /** Applies a function to what a getter gives, unless that is NULL. */
  public static <T, R> Getter<R> map(Getter<T> getter, Function<T, R> function) {
    return (result, column) -> {
      T value = getter.get(result, column);
      return value == null ? null : function.apply(value);
    };
  }
}
