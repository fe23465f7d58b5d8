package dev.waybill.api.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.waybill.api.batch.ValueText.Speller;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.HexFormat;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VarCharVector;

/** The text of every type that is not nested. */
final class ScalarText {
  private static final long SECONDS_PER_DAY = 86_400;
  private static final byte[] TRUE = "true".getBytes(UTF_8);
  private static final byte[] FALSE = "false".getBytes(UTF_8);
  private static final int BILLION_DIGITS = 9;
  private static final long BILLION = 1_000_000_000;
  private static final int SMALLEST_PLAIN_EXPONENT = -4;
  private static final int LARGEST_PLAIN_EXPONENT = 15;

  private ScalarText() {}

  static Speller speller(FieldVector vector, DataType type) {
    ArrowBuf data = vector.getDataBuffer();
    int digits = type.inNanoseconds() ? DataType.NANOSECONDS : DataType.MICROSECONDS;
    return switch (type.kind()) {
      case BOOLEAN -> (row, out) -> out.append(((BitVector) vector).get(row) != 0 ? TRUE : FALSE);
      case TINYINT, SMALLINT, INTEGER, BIGINT -> {
        BaseIntVector numbers = (BaseIntVector) vector;
        yield (row, out) -> out.appendNumber(numbers.getValueAsLong(row));
      }
      case UTINYINT -> (row, out) -> out.appendNumber(Byte.toUnsignedInt(data.getByte(row)));
      case USMALLINT ->
          (row, out) -> out.appendNumber(Short.toUnsignedInt(data.getShort(2L * row)));
      case UINTEGER ->
          (row, out) -> out.appendNumber(Integer.toUnsignedLong(data.getInt(4L * row)));
      case UBIGINT -> (row, out) -> out.append(Long.toUnsignedString(data.getLong(8L * row)));
      // Before Java 19, Double.toString does not always find the shortest digits.
      case FLOAT ->
          (row, out) -> floating(NumberOutput.toString(data.getFloat(4L * row), true), out);
      case DOUBLE ->
          (row, out) -> floating(NumberOutput.toString(data.getDouble(8L * row), true), out);
      case DECIMAL -> (row, out) -> decimal((DecimalVector) vector, row, out);
      case VARCHAR, HUGEINT, UHUGEINT, BIGNUM, JSON, ENUM, BIT, UUID, TIMETZ, GEOMETRY -> {
        VarCharVector texts = (VarCharVector) vector;
        yield (row, out) ->
            out.append(texts.getDataBuffer(), texts.getStartOffset(row), texts.getEndOffset(row));
      }
      case BLOB ->
          (row, out) ->
              out.append("\\x")
                  .append(HexFormat.of().formatHex(((VarBinaryVector) vector).get(row)));
      case DATE -> (row, out) -> date(data.getInt(4L * row), out);
      case TIME -> (row, out) -> clock(data.getLong(8L * row), digits, out);
      case TIMESTAMP, TIMESTAMPTZ -> {
        boolean zoned = type.kind() == TypeKind.TIMESTAMPTZ;
        yield (row, out) -> timestamp(data.getLong(8L * row), digits, zoned, out);
      }
      case INTERVAL ->
          (row, out) ->
              interval(
                  data.getInt(16L * row),
                  data.getInt(16L * row + 4),
                  data.getLong(16L * row + 8),
                  out);
      case LIST, ARRAY, STRUCT, MAP, UNION, TUPLE, VARIANT ->
          throw new IllegalArgumentException(type + " is not a scalar that batches hold");
    };
  }

  /** Respells Java's {@code 1.0E10} as {@code 10000000000.0}, and {@code 1.0E23} as 1e+23. */
  private static void floating(String shortest, Utf8Builder out) {
    int mark = shortest.indexOf('E');
    if (mark < 0) {
      out.append(shortest);
      return;
    }
    int exponent = Integer.parseInt(shortest, mark + 1, shortest.length(), 10);
    if (exponent >= SMALLEST_PLAIN_EXPONENT && exponent <= LARGEST_PLAIN_EXPONENT) {
      BigDecimal value = new BigDecimal(shortest).stripTrailingZeros();
      out.append(value.toPlainString()).append(value.scale() > 0 ? "" : ".0");
    } else {
      out.append(shortest.substring(0, shortest.startsWith(".0", mark - 2) ? mark - 2 : mark));
      out.append(exponent < 0 ? "e-" : "e+").appendDigits(Math.abs(exponent), 2);
    }
  }

  private static void decimal(DecimalVector decimals, int row, Utf8Builder out) {
    long low = decimals.getDataBuffer().getLong(16L * row);
    long high = decimals.getDataBuffer().getLong(16L * row + 8);
    int scale = decimals.getScale();
    if (high < 0) {
      unsigned(-low, low == 0 ? -high : ~high, scale + 1, out.put('-'));
    } else {
      unsigned(low, high, scale + 1, out);
    }
    if (scale > 0) {
      out.insert(out.length() - scale, '.');
    }
  }

  /** Appends the digits of 128 bits, with zeros before them up to a width. */
  private static void unsigned(long low, long high, int width, Utf8Builder out) {
    if (high == 0 && low >= 0) {
      out.appendDigits(low, width);
      return;
    }
    // Long division, 32 bits at a time, takes off the last nine digits.
    long first = high >>> 32;
    long second = (first % BILLION) << 32 | (high & 0xFFFF_FFFFL);
    long third = (second % BILLION) << 32 | low >>> 32;
    long fourth = (third % BILLION) << 32 | (low & 0xFFFF_FFFFL);
    unsigned(
        (third / BILLION) << 32 | fourth / BILLION,
        (first / BILLION) << 32 | second / BILLION,
        width - BILLION_DIGITS,
        out);
    out.appendDigits(fourth % BILLION, BILLION_DIGITS);
  }

  private static void date(int days, Utf8Builder out) {
    if (days == BatchLayout.DATE_INFINITY || days == -BatchLayout.DATE_INFINITY) {
      out.append(days < 0 ? "-infinity" : "infinity");
      return;
    }
    LocalDate date = LocalDate.ofEpochDay(days);
    int year = date.getYear();
    out.appendDigits(year > 0 ? year : 1 - year, 4);
    out.put('-').appendPair(date.getMonthValue()).put('-').appendPair(date.getDayOfMonth());
    if (year <= 0) {
      out.append(" (BC)");
    }
  }

  private static void timestamp(long ticks, int digits, boolean zoned, Utf8Builder out) {
    if (ticks == BatchLayout.TIMESTAMP_INFINITY || ticks == -BatchLayout.TIMESTAMP_INFINITY) {
      out.append(ticks < 0 ? "-infinity" : "infinity");
      return;
    }
    long perDay = Utf8Builder.TENS[digits] * SECONDS_PER_DAY;
    date((int) Math.floorDiv(ticks, perDay), out);
    clock(Math.floorMod(ticks, perDay), digits, out.put(' '));
    if (zoned) {
      out.put('+').appendPair(0);
    }
  }

  /**
   * @param digits those of a second's fraction that a tick stands for
   */
  private static void clock(long ticks, int digits, Utf8Builder out) {
    long seconds = Math.abs(ticks / Utf8Builder.TENS[digits]);
    long fraction = Math.abs(ticks % Utf8Builder.TENS[digits]);
    if (ticks < 0) {
      out.put('-');
    }
    out.appendDigits(seconds / 3600, 2);
    out.put(':').appendPair((int) (seconds / 60 % 60)).put(':').appendPair((int) (seconds % 60));
    if (fraction != 0) {
      int width = digits;
      for (; fraction % 10 == 0; fraction /= 10) {
        width--;
      }
      out.put('.').appendDigits(fraction, width);
    }
  }

  private static void interval(int months, int days, long nanos, Utf8Builder out) {
    int start = out.length();
    part(months / 12, "year", out);
    part(months % 12, "month", out);
    part(days, "day", out);
    if (nanos != 0 || out.length() == start) {
      clock(nanos, DataType.NANOSECONDS, out);
    } else {
      out.cut(out.length() - 1);
    }
  }

  private static void part(int count, String unit, Utf8Builder out) {
    if (count != 0) {
      out.appendNumber(count).put(' ').append(unit).append(count == 1 || count == -1 ? " " : "s ");
    }
  }
}
