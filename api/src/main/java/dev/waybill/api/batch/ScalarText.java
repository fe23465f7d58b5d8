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
  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final long NANOS_PER_SECOND = 1_000_000_000;
  private static final int SMALLEST_PLAIN_EXPONENT = -4;
  private static final int LARGEST_PLAIN_EXPONENT = 15;

  private ScalarText() {}

  static Speller speller(FieldVector vector, DataType type) {
    ArrowBuf data = vector.getDataBuffer();
    long perSecond = type.inNanoseconds() ? NANOS_PER_SECOND : MICROS_PER_SECOND;
    return switch (type.kind()) {
      case BOOLEAN -> (row, out) -> out.append(((BitVector) vector).get(row) != 0);
      case TINYINT, SMALLINT, INTEGER, BIGINT ->
          (row, out) -> out.append(((BaseIntVector) vector).getValueAsLong(row));
      case UTINYINT -> (row, out) -> out.append(Byte.toUnsignedInt(data.getByte(row)));
      case USMALLINT -> (row, out) -> out.append(Short.toUnsignedInt(data.getShort(2L * row)));
      case UINTEGER -> (row, out) -> out.append(Integer.toUnsignedLong(data.getInt(4L * row)));
      case UBIGINT -> (row, out) -> out.append(Long.toUnsignedString(data.getLong(8L * row)));
      // Before Java 19, Double.toString does not always find the shortest digits.
      case FLOAT ->
          (row, out) -> floating(NumberOutput.toString(data.getFloat(4L * row), true), out);
      case DOUBLE ->
          (row, out) -> floating(NumberOutput.toString(data.getDouble(8L * row), true), out);
      case DECIMAL ->
          (row, out) -> out.append(((DecimalVector) vector).getObject(row).toPlainString());
      case VARCHAR, HUGEINT, UHUGEINT, BIGNUM, JSON, ENUM, BIT, UUID, TIMETZ, GEOMETRY ->
          (row, out) -> out.append(new String(((VarCharVector) vector).get(row), UTF_8));
      case BLOB ->
          (row, out) ->
              HexFormat.of().formatHex(out.append("\\x"), ((VarBinaryVector) vector).get(row));
      case DATE -> (row, out) -> date(data.getInt(4L * row), out);
      case TIME -> (row, out) -> clock(data.getLong(8L * row), perSecond, out);
      case TIMESTAMP, TIMESTAMPTZ -> {
        String zone = type.kind() == TypeKind.TIMESTAMPTZ ? "+00" : "";
        yield (row, out) -> timestamp(data.getLong(8L * row), perSecond, zone, out);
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
  private static void floating(String shortest, StringBuilder out) {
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
      out.append(shortest, 0, shortest.startsWith(".0", mark - 2) ? mark - 2 : mark);
      padded(Math.abs(exponent), 2, out.append(exponent < 0 ? "e-" : "e+"));
    }
  }

  private static void date(int days, StringBuilder out) {
    if (days == BatchLayout.DATE_INFINITY || days == -BatchLayout.DATE_INFINITY) {
      out.append(days < 0 ? "-infinity" : "infinity");
      return;
    }
    LocalDate date = LocalDate.ofEpochDay(days);
    int year = date.getYear();
    padded(year > 0 ? year : 1 - year, 4, out);
    padded(date.getMonthValue(), 2, out.append('-'));
    padded(date.getDayOfMonth(), 2, out.append('-'));
    out.append(year > 0 ? "" : " (BC)");
  }

  private static void timestamp(long ticks, long perSecond, String zone, StringBuilder out) {
    if (ticks == BatchLayout.TIMESTAMP_INFINITY || ticks == -BatchLayout.TIMESTAMP_INFINITY) {
      out.append(ticks < 0 ? "-infinity" : "infinity");
      return;
    }
    long perDay = perSecond * SECONDS_PER_DAY;
    date((int) Math.floorDiv(ticks, perDay), out);
    clock(Math.floorMod(ticks, perDay), perSecond, out.append(' '));
    out.append(zone);
  }

  private static void clock(long ticks, long perSecond, StringBuilder out) {
    long seconds = Math.abs(ticks / perSecond);
    long fraction = Math.abs(ticks % perSecond);
    padded(seconds / 3600, 2, out.append(ticks < 0 ? "-" : ""));
    padded(seconds / 60 % 60, 2, out.append(':'));
    padded(seconds % 60, 2, out.append(':'));
    if (fraction != 0) {
      out.append('.');
      for (long unit = perSecond / 10; fraction != 0; fraction %= unit, unit /= 10) {
        out.append(fraction / unit);
      }
    }
  }

  private static void interval(int months, int days, long nanos, StringBuilder out) {
    int start = out.length();
    part(months / 12, "year", out);
    part(months % 12, "month", out);
    part(days, "day", out);
    if (nanos != 0 || out.length() == start) {
      clock(nanos, NANOS_PER_SECOND, out);
    } else {
      out.setLength(out.length() - 1);
    }
  }

  private static void part(int count, String unit, StringBuilder out) {
    if (count != 0) {
      out.append(count).append(' ').append(unit).append(count == 1 || count == -1 ? " " : "s ");
    }
  }

  private static void padded(long number, int width, StringBuilder out) {
    int start = out.length();
    out.append(number);
    while (out.length() - start < width) {
      out.insert(start, '0');
    }
  }
}
