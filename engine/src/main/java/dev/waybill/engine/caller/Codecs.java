package dev.waybill.engine.caller;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.batch.BatchLayout;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import java.lang.invoke.MethodType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.LocalDate;
import java.time.MonthDay;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.IntervalMonthDayNanoVector;
import org.jspecify.annotations.Nullable;

/** Chooses the codec for a Java type. */
final class Codecs {
  private static final int NANOS_PER_MICRO = 1000;

  private static final Set<Class<?>> TEXTS =
      Set.of(
          String.class,
          Character.class,
          OffsetTime.class,
          YearMonth.class,
          MonthDay.class,
          ZoneId.class,
          ZoneOffset.class);

  private interface Setter<T> {
    void set(FieldVector vector, int row, T value);
  }

  private record Fixed<T>(@Override DataType type, Class<T> kind, Setter<T> setter)
      implements Codec {
    @Override
    public long write(Object value, FieldVector raw, int row) {
      try {
        setter.set(raw, row, kind.cast(value));
        return Long.BYTES;
      } catch (ArithmeticException e) {
        throw new Misfit(value, "is no value of type %s; round it, or pass text".formatted(type));
      }
    }
  }

  private record Bytes(@Override DataType type, Function<Object, byte[]> encoding)
      implements Codec {
    @Override
    public long write(Object value, FieldVector raw, int row) {
      byte[] bytes = encoding.apply(value);
      ((BaseVariableWidthVector) raw).setSafe(row, bytes);
      return Long.BYTES + (long) bytes.length;
    }
  }

  private static final Map<Class<?>, Codec> FIXED =
      Stream.<Fixed<?>>of(
              new Fixed<>(
                  DataType.BOOLEAN,
                  Boolean.class,
                  (vector, row, value) -> ((BitVector) vector).setSafe(row, value ? 1 : 0)),
              integer(TypeKind.TINYINT, Byte.class),
              integer(TypeKind.SMALLINT, Short.class),
              integer(TypeKind.INTEGER, Integer.class),
              integer(TypeKind.BIGINT, Long.class),
              new Fixed<>(
                  DataType.FLOAT,
                  Float.class,
                  (vector, row, value) -> ((Float4Vector) vector).setSafe(row, value)),
              new Fixed<>(
                  DataType.DOUBLE,
                  Double.class,
                  (vector, row, value) -> ((Float8Vector) vector).setSafe(row, value)),
              new Fixed<>(
                  DataType.INTEGER,
                  Year.class,
                  (vector, row, value) -> ((IntVector) vector).setSafe(row, value.getValue())),
              new Fixed<>(DataType.DATE, LocalDate.class, Codecs::setDate),
              new Fixed<>(DataType.of(TypeKind.INTERVAL), Duration.class, Codecs::setDuration),
              new Fixed<>(DataType.of(TypeKind.INTERVAL), Period.class, Codecs::setPeriod))
          .collect(Collectors.toMap(Fixed::kind, codec -> codec));

  private Codecs() {}

  /**
   * @param place the component, for messages
   * @param enclosing the records that it is a part of
   */
  static Codec of(Type type, String place, List<Class<?>> enclosing) {
    if (type instanceof WildcardType wildcard) {
      return of(wildcard.getUpperBounds()[0], place, enclosing);
    }
    if (type instanceof ParameterizedType generic
        && generic.getRawType() instanceof Class<?> container) {
      Type element = generic.getActualTypeArguments()[0];
      if (container == Optional.class && !element.getTypeName().startsWith(container.getName())) {
        return of(element, place, enclosing);
      }
      if (container == List.class || container == Set.class || container == Collection.class) {
        return new ListCodec(of(element, place, enclosing));
      }
    }
    if (type instanceof Class<?> plain && plain.isRecord() && !enclosing.contains(plain)) {
      return new RecordCodec(plain, enclosing);
    }
    Codec scalar =
        type instanceof Class<?> plain
            ? scalar(MethodType.methodType(plain).wrap().returnType())
            : null;
    if (scalar == null) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_TYPE,
          "%s: no column holds a %s%s; use a number, text, java.time value, UUID, enum, byte[], list, Optional or another record"
              .formatted(
                  place,
                  type.getTypeName(),
                  enclosing.stream().anyMatch(type::equals) ? " that contains itself" : ""));
    }
    return scalar;
  }

  private static @Nullable Codec scalar(Class<?> type) {
    if (TEXTS.contains(type)) {
      return new Bytes(DataType.VARCHAR, value -> utf8(value.toString()));
    }
    if (type.isEnum()) {
      return new Bytes(DataType.VARCHAR, value -> utf8(((Enum<?>) value).name()));
    }
    if (type == UUID.class) {
      return new Bytes(DataType.of(TypeKind.UUID), value -> utf8(value.toString()));
    }
    if (type == byte[].class) {
      return new Bytes(DataType.BLOB, value -> (byte[]) value);
    }
    if (type == BigDecimal.class || type == BigInteger.class) {
      return new DecimalCodec(type == BigInteger.class);
    }
    return FIXED.containsKey(type) ? FIXED.get(type) : TimeCodec.of(type);
  }

  private static <T extends Number> Fixed<T> integer(TypeKind kind, Class<T> type) {
    return new Fixed<>(
        DataType.of(kind),
        type,
        (vector, row, value) ->
            ((BaseIntVector) vector).setWithPossibleTruncate(row, value.longValue()));
  }

  private static void setDate(FieldVector vector, int row, LocalDate date) {
    if (Math.abs(date.toEpochDay()) >= BatchLayout.DATE_INFINITY) {
      throw new ArithmeticException();
    }
    ((DateDayVector) vector).setSafe(row, (int) date.toEpochDay());
  }

  private static void setDuration(FieldVector vector, int row, Duration duration) {
    long nanos = duration.toNanos();
    if (nanos % NANOS_PER_MICRO != 0) {
      throw new ArithmeticException();
    }
    ((IntervalMonthDayNanoVector) vector).setSafe(row, 0, 0, nanos);
  }

  private static void setPeriod(FieldVector vector, int row, Period period) {
    int months = Math.toIntExact(period.toTotalMonths());
    int days = (int) period.get(ChronoUnit.DAYS);
    ((IntervalMonthDayNanoVector) vector).setSafe(row, months, days, 0);
  }

  private static byte[] utf8(String text) {
    for (int i = 0; i < text.length(); i++) {
      // Encoding would turn half of a pair into a question mark.
      if (Character.isSurrogate(text.charAt(i))
          && !Character.isSupplementaryCodePoint(text.codePointAt(i++))) {
        throw new Codec.Misfit(text, "is not valid Unicode; mend the text, or pass it as byte[]");
      }
    }
    return text.getBytes(UTF_8);
  }
}
