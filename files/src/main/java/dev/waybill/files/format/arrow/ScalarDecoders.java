package dev.waybill.files.format.arrow;

import static dev.waybill.files.format.StoredValues.micros;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.Texts;
import dev.waybill.api.batch.JsonSyntax;
import dev.waybill.api.batch.Utf8;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.format.StoredValues;
import dev.waybill.files.format.StoredValues.Misfit;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BaseVariableWidthViewVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.Float2Vector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.IntervalDayVector;
import org.apache.arrow.vector.IntervalMonthDayNanoVector;
import org.apache.arrow.vector.IntervalYearVector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeNanoVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.TinyIntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.util.DecimalUtility;
import org.apache.arrow.vector.util.ReusableByteArray;

/** Decoders for values that hold no others. They are never given a NULL. */
final class ScalarDecoders {
  private static final int FIXED_BYTES = 8;
  private static final int NANOS_PER_MICRO = 1000;
  private static final long MILLIS_PER_DAY = 86_400_000;
  private static final long MICROS_PER_DAY = MILLIS_PER_DAY * 1000;

  private interface Setter<V> {
    void set(V vector, int from, int to);
  }

  private ScalarDecoders() {}

  static Decoder same(FieldVector source, DataType type) {
    long width = ((BaseFixedWidthVector) source).getTypeWidth();
    return fixed(
        type,
        FieldVector.class,
        (target, from, to) -> {
          // The library copies from memory without a look at where the buffer ends.
          source.getDataBuffer().checkBytes(from * width, (from + 1) * width);
          target.copyFromSafe(from, to, source);
        });
  }

  private static <V> Decoder fixed(DataType type, Class<V> kind, Setter<V> setter) {
    return new Decoder(
        type,
        vector -> {
          V target = kind.cast(vector);
          return (from, to) -> {
            setter.set(target, from, to);
            return FIXED_BYTES;
          };
        });
  }

  static Decoder integer(FieldVector source, ArrowType.Int type) {
    String name =
        switch (type.getBitWidth()) {
          case 8 -> "TINYINT";
          case 16 -> "SMALLINT";
          case 32 -> "INTEGER";
          default -> "BIGINT";
        };
    return same(source, DataType.of(TypeKind.valueOf(type.getIsSigned() ? name : "U" + name)));
  }

  static Decoder bool8(TinyIntVector source) {
    return fixed(
        DataType.BOOLEAN,
        BitVector.class,
        (target, from, to) -> target.setSafe(to, source.get(from) == 0 ? 0 : 1));
  }

  static Decoder floatingPoint(FieldVector source) {
    if (source instanceof Float2Vector half) {
      return fixed(
          DataType.FLOAT,
          Float4Vector.class,
          (target, from, to) -> target.setSafe(to, half.getValueAsFloat(from)));
    }
    return same(source, source instanceof Float4Vector ? DataType.FLOAT : DataType.DOUBLE);
  }

  /** A decimal that no DECIMAL holds becomes text. */
  static Decoder decimal(FieldVector source, ArrowType.Decimal type) {
    DataType decimal = StoredValues.decimalType(type.getPrecision(), type.getScale());
    int width = type.getBitWidth() / Byte.SIZE;
    IntFunction<BigDecimal> values =
        row ->
            DecimalUtility.getBigDecimalFromArrowBuf(
                source.getDataBuffer(), row, type.getScale(), width);
    if (decimal.equals(DataType.VARCHAR)) {
      return text(decimal, from -> StoredValues.decimalText(values.apply(from)));
    }
    long beyond = type.getScale() < 0 ? 0 : StoredValues.leastLongBeyond(type.getPrecision());
    return fixed(
        decimal,
        DecimalVector.class,
        (target, from, to) -> {
          long small = unscaled(source.getDataBuffer(), (long) from * width, width);
          if (small < beyond && small > -beyond) {
            target.setSafe(to, small);
          } else {
            target.setSafe(to, StoredValues.decimal(values.apply(from), decimal));
          }
        });
  }

  /** The greatest long for digits that no long holds. */
  private static long unscaled(ArrowBuf buffer, long offset, int width) {
    if (width == Integer.BYTES) {
      return buffer.getInt(offset);
    }
    long low = buffer.getLong(offset);
    for (int word = Long.BYTES; word < width; word += Long.BYTES) {
      if (buffer.getLong(offset + word) != low >> (Long.SIZE - 1)) {
        return Long.MAX_VALUE;
      }
    }
    return low;
  }

  static Decoder bytes(FieldVector source, DataType type) {
    ReusableByteArray value = new ReusableByteArray();
    boolean text = !type.equals(DataType.BLOB);
    boolean json = type.equals(DataType.JSON);
    return new Decoder(
        type,
        vector -> {
          BaseVariableWidthVector target = (BaseVariableWidthVector) vector;
          return (from, to) -> {
            if (source instanceof FixedSizeBinaryVector fixed) {
              fixed.read(from, value);
            } else {
              read((VariableWidthFieldVector) source, from, value);
            }
            if (text) {
              requireText(value.getBuffer(), (int) value.getLength(), json);
            }
            target.setSafe(to, value.getBuffer(), 0, (int) value.getLength());
            return value.getLength() + Integer.BYTES;
          };
        });
  }

  /** The library allocates the length that a value claims before it looks for its bytes. */
  private static void read(VariableWidthFieldVector source, int row, ReusableByteArray value) {
    int length = source.getValueLength(row);
    if (length > value.getBuffer().length) {
      List<ArrowBuf> buffers =
          source instanceof BaseVariableWidthViewVector views
              ? views.getDataBuffers()
              : List.of(source.getDataBuffer());
      // A view holds a short value itself.
      if (length > BaseVariableWidthViewVector.INLINE_SIZE
          && buffers.stream().allMatch(bytes -> bytes.capacity() < length)) {
        throw new IndexOutOfBoundsException("a value is longer than its buffer");
      }
    }
    source.read(row, value);
  }

  private static void requireText(byte[] bytes, int length, boolean json) {
    StoredValues.requireText(bytes, length);
    if (json && !JsonSyntax.isValid(bytes, 0, length)) {
      throw new Misfit(
          Texts.quote(Utf8.escape(bytes, 0, length))
              + " is not valid JSON; write the column as plain text");
    }
  }

  static Decoder uuid(FixedSizeBinaryVector source) {
    return text(DataType.of(TypeKind.UUID), from -> StoredValues.uuid(source.get(from)));
  }

  private static Decoder text(DataType type, IntFunction<String> text) {
    return new Decoder(
        type,
        vector ->
            (from, to) -> {
              byte[] bytes = text.apply(from).getBytes(UTF_8);
              ((VarCharVector) vector).setSafe(to, bytes);
              return bytes.length;
            });
  }

  static Decoder date(FieldVector source, ArrowType.Date type) {
    if (type.getUnit() == DateUnit.DAY) {
      return same(source, DataType.DATE);
    }
    IntToLongFunction millis = numbers(source);
    return fixed(
        DataType.DATE,
        DateDayVector.class,
        (target, from, to) -> {
          long value = millis.applyAsLong(from);
          int days = (int) (value / MILLIS_PER_DAY);
          if (days * MILLIS_PER_DAY != value) {
            throw new Misfit(
                "the date of %s milliseconds is no whole day; write the column as timestamps"
                    .formatted(value));
          }
          target.setSafe(to, days);
        });
  }

  static Decoder time(FieldVector source, ArrowType.Time type) {
    IntToLongFunction values = numbers(source);
    IntToLongFunction times =
        row -> StoredValues.timeOfDay(values.applyAsLong(row), type.getUnit());
    return type.getUnit() == TimeUnit.NANOSECOND
        ? fixed(
            DataType.sized(TypeKind.TIME, DataType.NANOSECONDS),
            TimeNanoVector.class,
            (target, from, to) -> target.setSafe(to, times.applyAsLong(from)))
        : fixed(
            DataType.TIME,
            TimeMicroVector.class,
            (target, from, to) -> target.setSafe(to, times.applyAsLong(from)));
  }

  static Decoder timestamp(TimeStampVector source, ArrowType.Timestamp type) {
    boolean zoned = type.getTimezone() != null && !type.getTimezone().isEmpty();
    return fixed(
        StoredValues.timestampType(
            zoned ? TypeKind.TIMESTAMPTZ : TypeKind.TIMESTAMP, type.getUnit()),
        TimeStampVector.class,
        (target, from, to) ->
            target.setSafe(to, StoredValues.timestamp(source.get(from), type.getUnit())));
  }

  static Decoder duration(FieldVector source, ArrowType.Duration type) {
    IntToLongFunction values = numbers(source);
    return interval(
        (target, from, to) -> {
          long micros = micros(values.applyAsLong(from), type.getUnit());
          // In days only where the layout's nanoseconds would overflow: a day is not always 24
          // hours.
          boolean fits = Math.abs(micros / NANOS_PER_MICRO) < Long.MAX_VALUE / 1_000_000;
          int days = fits ? 0 : (int) (micros / MICROS_PER_DAY);
          target.setSafe(to, 0, days, (micros - days * MICROS_PER_DAY) * NANOS_PER_MICRO);
        });
  }

  static Decoder interval(FieldVector source) {
    if (source instanceof IntervalYearVector months) {
      return interval((target, from, to) -> target.setSafe(to, months.get(from), 0, 0));
    }
    if (source instanceof IntervalDayVector) {
      return interval(
          (target, from, to) ->
              target.setSafe(
                  to,
                  0,
                  IntervalDayVector.getDays(source.getDataBuffer(), from),
                  IntervalDayVector.getMilliseconds(source.getDataBuffer(), from) * 1_000_000L));
    }
    return interval(
        (target, from, to) -> {
          micros(
              IntervalMonthDayNanoVector.getNanoseconds(source.getDataBuffer(), from),
              TimeUnit.NANOSECOND);
          target.copyFromSafe(from, to, source);
        });
  }

  private static Decoder interval(Setter<IntervalMonthDayNanoVector> setter) {
    return fixed(DataType.of(TypeKind.INTERVAL), IntervalMonthDayNanoVector.class, setter);
  }

  private static IntToLongFunction numbers(FieldVector source) {
    return ((BaseFixedWidthVector) source).getTypeWidth() == Integer.BYTES
        ? row -> source.getDataBuffer().getInt((long) row * Integer.BYTES)
        : row -> source.getDataBuffer().getLong((long) row * Long.BYTES);
  }
}
