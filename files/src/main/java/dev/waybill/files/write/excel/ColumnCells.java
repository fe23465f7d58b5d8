package dev.waybill.files.write.excel;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.waybill.api.batch.BatchLayout;
import dev.waybill.api.batch.Utf8Builder;
import dev.waybill.api.batch.ValueText;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the cell for each value of one vector: a number, date or time where Excel holds the value
 * exactly, and else its text. Only the value decides, never its neighbours.
 */
final class ColumnCells {
  static final String TEXT_FORMAT = "@";
  static final String GENERAL_FORMAT = "General";

  private static final String DATE_FORMAT = "yyyy-mm-dd";
  private static final String TIME_FORMAT = "hh:mm:ss";
  private static final String FINE_TIME_FORMAT = "hh:mm:ss.000";
  private static final String MOMENT_FORMAT = DATE_FORMAT + " " + TIME_FORMAT;
  private static final String FINE_MOMENT_FORMAT = DATE_FORMAT + " " + FINE_TIME_FORMAT;

  private static final int EXACT_DIGITS = 15;

  /** A wider scale is a type's room, and not how its values should look. */
  private static final int WIDEST_SHOWN_SCALE = 9;

  private static final double LARGEST_NUMBER = 9.99999999999999e307;

  /**
   * @param value a {@link String}, {@link Number} or {@link Boolean}
   * @param misfit for a value that is text only as Excel cannot hold it, why, and perhaps a remedy
   */
  record Cell(Object value, String format, @Nullable String misfit) {
    Cell(Object value, String format) {
      this(value, format, null);
    }
  }

  private final FieldVector vector;
  private final DataType type;
  private final ValueText texts;
  private final String exactFormat;
  private final Utf8Builder spelled = new Utf8Builder(64);

  ColumnCells(FieldVector vector, DataType type) {
    this.vector = vector;
    this.type = type;
    texts = ValueText.of(vector, type);
    int scale = type.kind() == TypeKind.DECIMAL ? type.scale() : 0;
    exactFormat =
        scale == 0 ? "0" : scale > WIDEST_SHOWN_SCALE ? GENERAL_FORMAT : "0." + "0".repeat(scale);
  }

  /** The characters that a column needs, as Excel shows a number that has no room as ####. */
  static int leastWidth(DataType type) {
    return switch (type.kind()) {
      case DATE -> DATE_FORMAT.length();
      case TIME -> FINE_TIME_FORMAT.length();
      case TIMESTAMP -> FINE_MOMENT_FORMAT.length();
      case DECIMAL -> Math.min(type.size(), EXACT_DIGITS + 2) + 1;
      case BIGINT, UBIGINT, HUGEINT, UHUGEINT, BIGNUM -> EXACT_DIGITS;
      case INTEGER, UINTEGER, FLOAT, DOUBLE -> 10;
      default -> 6;
    };
  }

  /** Null for NULL. */
  @Nullable Cell of(int row) {
    if (vector.isNull(row)) {
      return null;
    }
    return switch (type.kind()) {
      case BOOLEAN -> new Cell(((BitVector) vector).get(row) != 0, GENERAL_FORMAT);
      case TINYINT,
          SMALLINT,
          INTEGER,
          BIGINT,
          HUGEINT,
          UTINYINT,
          USMALLINT,
          UINTEGER,
          UBIGINT,
          UHUGEINT,
          BIGNUM,
          DECIMAL ->
          exact(row);
      case FLOAT -> floating(row, ((Float4Vector) vector).get(row));
      case DOUBLE -> floating(row, ((Float8Vector) vector).get(row));
      case DATE -> date(row);
      case TIME, TIMESTAMP -> moment(row);
      case VARCHAR, JSON, ENUM, BIT, UUID, TIMETZ, TIMESTAMPTZ, GEOMETRY, BLOB ->
          new Cell(text(row), TEXT_FORMAT);
      case INTERVAL, LIST, ARRAY, STRUCT, MAP, UNION, TUPLE, VARIANT ->
          throw new IllegalArgumentException("a sheet is given " + type + " as text");
    };
  }

  private String text(int row) {
    texts.appendText(row, spelled);
    return spelled.take(0);
  }

  private Cell exact(int row) {
    String text = text(row);
    int point = text.indexOf('.');
    int end = text.length();
    while (point >= 0 && end > point && (text.charAt(end - 1) == '0' || end == point + 1)) {
      end--;
    }
    int first = 0;
    while (first < end && text.charAt(first) < '1') {
      first++;
    }
    int digits = end - first - (first < point && point < end ? 1 : 0);
    return digits > EXACT_DIGITS
        ? new Cell(text, TEXT_FORMAT, "Excel keeps only 15 digits of a number")
        : new Cell(new Numeral(text.substring(0, end)), exactFormat);
  }

  /** A cell is a double, so it has room for every digit of one, though Excel shows only 15. */
  private Cell floating(int row, double value) {
    double size = Math.abs(value);
    boolean fits =
        Double.doubleToRawLongBits(value) == 0
            || (size >= Double.MIN_NORMAL && size <= LARGEST_NUMBER);
    return fits
        ? new Cell(new Numeral(text(row)), GENERAL_FORMAT)
        : new Cell(text(row), TEXT_FORMAT, "Excel has no such number");
  }

  private Cell date(int row) {
    int day = ((DateDayVector) vector).get(row);
    return Serials.holdsDay(day) ? new Cell(Serials.ofDay(day), DATE_FORMAT) : outOfRange(row);
  }

  private Cell outOfRange(int row) {
    return new Cell(text(row), TEXT_FORMAT, "Excel's dates run from March 1900 to the year 9999");
  }

  private Cell moment(int row) {
    long ticks = vector.getDataBuffer().getLong((long) Long.BYTES * row);
    long ticksPerMilli = type.inNanoseconds() ? 1_000_000 : 1000;
    long millis = Math.floorDiv(ticks, ticksPerMilli);
    long day = Math.floorDiv(millis, Serials.MILLIS_PER_DAY);
    boolean isTime = type.kind() == TypeKind.TIME;
    if (isTime && day != 0) {
      return new Cell(text(row), TEXT_FORMAT, "Excel's times end before 24:00");
    }
    if (!isTime && (!Serials.holdsDay(day) || Math.abs(ticks) == BatchLayout.TIMESTAMP_INFINITY)) {
      return outOfRange(row);
    }
    if (ticks % ticksPerMilli != 0) {
      return new Cell(text(row), TEXT_FORMAT, "Excel keeps nothing finer than milliseconds");
    }
    boolean isFine = millis % 1000 != 0;
    return isTime
        ? new Cell(numeral(Serials.ofTime(millis)), isFine ? FINE_TIME_FORMAT : TIME_FORMAT)
        : new Cell(numeral(Serials.ofMoment(millis)), isFine ? FINE_MOMENT_FORMAT : MOMENT_FORMAT);
  }

  private static Numeral numeral(double value) {
    return new Numeral(NumberOutput.toString(value, true));
  }

  /** A number that is spelled already. fastexcel writes any {@link Number} as its string. */
  private static final class Numeral extends Number {
    private final String text;

    Numeral(String text) {
      this.text = text;
    }

    @Override
    public int intValue() {
      return (int) doubleValue();
    }

    @Override
    public long longValue() {
      return (long) doubleValue();
    }

    @Override
    public float floatValue() {
      return (float) doubleValue();
    }

    @Override
    public double doubleValue() {
      return Double.parseDouble(text);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
