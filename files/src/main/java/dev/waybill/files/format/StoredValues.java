package dev.waybill.files.format;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.Place;
import dev.waybill.api.Rejection;
import dev.waybill.api.Texts;
import dev.waybill.api.batch.Utf8;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.api.type.UniqueNames;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.types.TimeUnit;

/** Checks and converts the values of binary formats, whose bytes may belie their types. */
public final class StoredValues {
  private static final int NANOS_PER_MICRO = 1000;
  private static final int LONG_DIGITS = 18;

  /** A decimal whose point is further from its digits than this is spelled with an exponent. */
  private static final int LONGEST_PLAIN_SCALE = 1000;

  /** A value that its column's type does not hold. The message is a rejection's reason. */
  public static final class Misfit extends RuntimeException {
    public Misfit(String reason) {
      super(reason, null, false, false);
    }

    public Rejection at(Place place, String column) {
      return new Rejection(
          ErrorCode.VALUE_REFUSED, place, column, requireNonNull(getMessage()), null);
    }
  }

  private StoredValues() {}

  public static void requireText(byte[] bytes, int length) {
    if (!Utf8.isValid(bytes, 0, length)) {
      throw new Misfit(
          Texts.quote(Utf8.escape(bytes, 0, length))
              + " is not valid UTF-8; write the column as binary");
    }
  }

  /** The DECIMAL for so many digits, or VARCHAR if there is none. The scale may be negative. */
  public static DataType decimalType(int precision, int scale) {
    long digits = Math.max(scale, precision - Math.min(0L, scale));
    return digits > DataType.MAX_DECIMAL_PRECISION
        ? DataType.VARCHAR
        : DataType.decimal((int) digits, Math.max(0, scale));
  }

  /**
   * The notice for a column of decimals whose {@link #decimalType} is VARCHAR.
   *
   * @param column the file and column
   */
  public static String decimalsAsText(String column) {
    return column + ": its decimals are kept as text, as no DECIMAL has that many digits";
  }

  public static String decimalText(BigDecimal value) {
    return Math.abs((long) value.scale()) > LONGEST_PLAIN_SCALE
        ? value.toString()
        : value.toPlainString();
  }

  /** Unscaled values between this and its negative have no more than so many digits. */
  public static long leastLongBeyond(int precision) {
    return BigInteger.TEN.pow(Math.min(precision, LONG_DIGITS)).longValueExact();
  }

  /** The value in the scale of its {@link #decimalType}. DuckDB would cut digits beyond it off. */
  public static BigDecimal decimal(BigDecimal value, DataType type) {
    BigDecimal scaled = value.setScale(type.scale());
    if (scaled.precision() > type.size()) {
      throw new Misfit(
          "%s has more digits than the %s that the file states; write the column with a greater precision"
              .formatted(Texts.shorten(decimalText(value), 80), type));
    }
    return scaled;
  }

  /** The text of 16 bytes. */
  public static String uuid(byte[] bytes) {
    ByteBuffer halves = ByteBuffer.wrap(bytes);
    return new UUID(halves.getLong(), halves.getLong()).toString();
  }

  /** A count since midnight, in nanoseconds if that is its unit, or else in microseconds. */
  public static long timeOfDay(long value, TimeUnit unit) {
    boolean nanos = unit == TimeUnit.NANOSECOND;
    long count = nanos ? value : micros(value, unit);
    if (count < 0 || count > (nanos ? 86_400_000_000_000L : 86_400_000_000L)) {
      throw new Misfit(count(value, unit) + " is no time of day; write the column as integers");
    }
    return count;
  }

  public static long micros(long value, TimeUnit unit) {
    try {
      if (unit != TimeUnit.NANOSECOND || value % NANOS_PER_MICRO == 0) {
        return switch (unit) {
          case SECOND -> Math.multiplyExact(value, 1_000_000);
          case MILLISECOND -> Math.multiplyExact(value, 1000);
          case MICROSECOND -> value;
          case NANOSECOND -> value / NANOS_PER_MICRO;
        };
      }
    } catch (ArithmeticException e) {
      // Refused below.
    }
    throw new Misfit(
        count(value, unit) + " cannot be counted in microseconds; write the column as integers");
  }

  private static String count(long value, TimeUnit unit) {
    return Texts.count(value, UniqueNames.fold(unit.name()));
  }

  public static DataType timestampType(TypeKind kind, TimeUnit unit) {
    return DataType.sized(
        kind, unit == TimeUnit.NANOSECOND ? DataType.NANOSECONDS : DataType.MICROSECONDS);
  }

  /** A count from 1970, in the unit of its {@link #timestampType}. */
  public static long timestamp(long value, TimeUnit unit) {
    return unit == TimeUnit.NANOSECOND ? value : micros(value, unit);
  }

  /** Refuses the map at a position if it has a key twice, or NULL as one. */
  public static void requireDistinctKeys(ListVector maps, int position) {
    FieldVector keys = maps.getDataVector().getChildrenFromFields().get(0);
    Set<Object> met = new HashSet<>();
    for (int i = maps.getElementStartIndex(position); i < maps.getElementEndIndex(position); i++) {
      Object key = i < keys.getValueCapacity() ? keys.getObject(i) : null;
      if (key == null || !met.add(key instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : key)) {
        throw new Misfit(
            "a map has a key twice, or NULL as a key; write the column as a list of entries");
      }
    }
  }
}
