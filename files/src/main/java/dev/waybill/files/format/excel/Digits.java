package dev.waybill.files.format.excel;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.waybill.api.batch.Utf8Builder;
import dev.waybill.api.type.DataType;
import java.math.BigDecimal;

/**
 * A decimal with no more digits than a double has, and no zero at their end. BigDecimal would do,
 * but compiling its methods takes longer than reading a large sheet.
 */
final class Digits {
  /** For a sign, a point, a few zeros, and readers that take a word at a time. */
  private static final int ROOM = 24;

  private final long unscaled;
  private final int scale;
  private final int precision;

  private Digits(long digits, int places) {
    long left = digits;
    int zeros = 0;
    for (; left != 0 && left % 10 == 0; left /= 10) {
      zeros++;
    }
    unscaled = left;
    scale = left == 0 ? 0 : places - zeros;
    precision = Math.max(1, Utf8Builder.countDigits(Math.abs(left)));
  }

  /** The shortest digits that stand for a finite double. */
  static Digits of(double value) {
    // Before Java 19, Double.toString does not always find them.
    String text = NumberOutput.toString(Math.abs(value), true);
    int mark = text.indexOf('E');
    int end = mark < 0 ? text.length() : mark;
    long digits = 0;
    int places = 0;
    for (int i = 0; i < end; i++) {
      char next = text.charAt(i);
      if (next == '.') {
        places = end - i - 1;
      } else {
        digits = 10 * digits + (next - '0');
      }
    }
    int exponent = mark < 0 ? 0 : Integer.parseInt(text, mark + 1, text.length(), 10);
    return new Digits(value < 0 ? -digits : digits, places - exponent);
  }

  int precision() {
    return precision;
  }

  /** The precision, and the zeros between the digits and the point. */
  int writtenPrecision() {
    return precision - Math.min(0, scale);
  }

  /** Rounds to fewer digits, a half away from zero. */
  Digits rounded(int digits) {
    long unit = 1;
    for (int i = digits; i < precision; i++) {
      unit *= 10;
    }
    return new Digits(
        (unscaled + Long.signum(unscaled) * (unit / 2)) / unit, scale - (precision - digits));
  }

  /** With an exponent only if no DECIMAL holds it. */
  Cell cell(int column, Cell.Kind kind) {
    if (Math.max(scale, precision - scale) > DataType.MAX_DECIMAL_PRECISION) {
      return Cell.of(column, kind, BigDecimal.valueOf(unscaled, scale).toString());
    }
    Utf8Builder text = new Utf8Builder(precision + ROOM);
    if (unscaled < 0) {
      text.put('-');
    }
    text.appendDigits(Math.abs(unscaled), scale + 1);
    if (scale > 0) {
      text.insert(text.length() - scale, '.');
    } else if (scale < 0) {
      text.appendDigits(0, -scale);
    }
    return Cell.of(column, kind, text.bytes(), 0, text.length());
  }
}
