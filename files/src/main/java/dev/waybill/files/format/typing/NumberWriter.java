package dev.waybill.files.format.typing;

import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.jspecify.annotations.Nullable;

/** Writes integers, decimals and floating-point numbers. */
final class NumberWriter extends FixedWidthWriter {
  private static final int EXACT_DOUBLE_DIGITS = 15;
  private static final int EXACT_FLOAT_DIGITS = 6;

  private final DataType type;
  private final boolean floating;
  private final boolean unsigned;
  private final int bits;
  private final int scale;

  // What the short way takes: values that surely fit, and cannot change the plan.
  private final byte mark;
  private final int plainWholeDigits;
  private final int plainScale;
  private final int plainDigits;

  private @Nullable NumberText text;

  NumberWriter(ColumnPlan plan, BaseFixedWidthVector vector) {
    super(plan, vector);
    type = plan.type();
    floating = type.kind().isFloatingPoint();
    unsigned =
        switch (type.kind()) {
          case UTINYINT, USMALLINT, UINTEGER, UBIGINT -> true;
          default -> false;
        };
    bits = vector.getTypeWidth() * 8;
    scale = type.scale();
    mark = (byte) (plan.reading.spelling() == NumberText.COMMA ? ',' : '.');
    int digits;
    if (floating) {
      digits = bits == 64 ? EXACT_DOUBLE_DIGITS : EXACT_FLOAT_DIGITS;
    } else if (type.kind() == TypeKind.DECIMAL) {
      digits = type.size();
    } else {
      digits = (int) ((bits - 1) * Math.log10(2));
    }
    plainDigits = Math.min(digits, NumberEvidence.SHORT_DECIMAL);
    plainWholeDigits = nullLooksLikeNumber() ? -1 : digits - scale;
    plainScale = !plan.profile.numbers.isMarkSettled() ? 0 : floating ? digits : scale;
  }

  private boolean nullLooksLikeNumber() {
    return plan.profile.rules.hasNullTexts()
        && plan.profile.rules.options.nullTexts().stream()
            .anyMatch(word -> word.chars().anyMatch(ByteText::isDigit));
  }

  @Override
  public Outcome write(int row, byte[] bytes, int from, int to) {
    boolean negative = from < to && bytes[from] == '-' && !unsigned;
    int first = negative ? from + 1 : from;
    int at = first;
    long value = 0;
    for (; at < to && ByteText.isDigit(bytes[at]); at++) {
      value = value * 10 + (bytes[at] - '0');
    }
    int whole = at - first;
    int fraction = 0;
    if (at + 1 < to && bytes[at] == mark) {
      for (at++; at < to && ByteText.isDigit(bytes[at]); at++) {
        value = value * 10 + (bytes[at] - '0');
        fraction++;
      }
    }
    if (at < to || whole == 0 || (whole > 1 && bytes[first] == '0')) {
      return writeAny(row, bytes, from, to, false);
    }
    whole -= bytes[first] == '0' ? 1 : 0;
    if (whole > plainWholeDigits
        || fraction > plainScale
        || whole + fraction > plainDigits
        || scale - fraction >= TENS.length) {
      return writeAny(row, bytes, from, to, false);
    }
    if (floating) {
      return putFloating(row, value, fraction, negative);
    }
    long signed = negative ? -value : value;
    long factor = TENS[scale - fraction];
    return put(row, signed * factor, Math.multiplyHigh(signed, factor));
  }

  /** Both operands are exact, so that their quotient is the nearest there is. */
  private Outcome putFloating(int row, long digits, int fraction, boolean negative) {
    double divisor = negative ? -Numeral.POWERS[fraction] : Numeral.POWERS[fraction];
    return put(
        row,
        bits == 64
            ? Double.doubleToLongBits((double) digits / divisor)
            : Float.floatToIntBits((float) digits / (float) divisor));
  }

  @Override
  Outcome convert(int row, byte[] bytes, int from, int to, boolean canonical) {
    if (text == null) {
      text = new NumberText(plan.profile.rules);
    }
    Interpretation reading = plan.reading;
    int valid = text.scan(bytes, from, to, canonical);
    String fault;
    if (valid == 0) {
      fault =
          "is not a number, as "
              + type
              + " demands; correct it, pass --null if it means no value, or set such rows aside"
              + " with --rejects";
    } else if ((valid >> reading.spelling() & 1) == 0) {
      fault = "has another decimal mark than the column's other values; correct it";
    } else if ((text.disagreements() & reading.openPairs()) != 0) {
      fault = "has two meanings; " + Explanation.NUMBER_REMEDY;
    } else {
      fault = store(row, text.numeral(reading.spelling()));
    }
    return fault == null ? Outcome.WRITTEN : refuse(bytes, from, to, fault);
  }

  /** Returns what is wrong with the number, if it cannot be stored. */
  private @Nullable String store(int row, Numeral numeral) {
    boolean code = numeral.plus && plan.reading.doubt() == Interpretation.Doubt.LIKE_CODES;
    if (!plan.profile.declared && (numeral.leadingZero || code)) {
      return "would lose its leading "
          + (numeral.leadingZero ? "zero" : "plus")
          + " as "
          + type
          + "; load it into a text column, or allow that by naming the type with --type";
    }
    return floating ? storeFloating(row, numeral) : storeExact(row, numeral);
  }

  private @Nullable String storeFloating(int row, Numeral numeral) {
    double value = bits == 64 ? numeral.toDouble() : numeral.toFloat();
    if (Double.isInfinite(value) && !numeral.special) {
      return outOfRange();
    }
    if (!plan.profile.declared
        && !(bits == 64 ? numeral.survivesDouble() : numeral.survivesFloat())) {
      return "would be rounded as "
          + type
          + "; load it into a DECIMAL column, or allow that by naming the type with --type";
    }
    put(row, bits == 64 ? Double.doubleToLongBits(value) : Float.floatToIntBits((float) value));
    return null;
  }

  private @Nullable String storeExact(int row, Numeral numeral) {
    boolean decimal = type.kind() == TypeKind.DECIMAL;
    int precision = decimal ? type.size() : DataType.MAX_DECIMAL_PRECISION;
    if (numeral.special || numeral.wholeDigits() > precision - scale) {
      return outOfRange();
    }
    if (numeral.neededScale() > scale) {
      return "would be rounded as " + type + "; " + plan.widening();
    }
    numeral.unscale(scale);
    if (!decimal && !fitsInteger(numeral.low, numeral.high)) {
      return outOfRange();
    }
    put(row, numeral.low, numeral.high);
    return null;
  }

  private boolean fitsInteger(long low, long high) {
    return unsigned
        ? high == 0 && (bits == 64 || low >>> bits == 0)
        : high == low >> 63 && high == low >> (bits - 1);
  }

  private String outOfRange() {
    return "is out of the range of " + type + "; " + plan.widening();
  }
}
