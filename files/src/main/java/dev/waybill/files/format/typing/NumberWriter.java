package dev.waybill.files.format.typing;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.Texts;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.format.notation.ByteText;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.jspecify.annotations.Nullable;

/** Writes integers, decimals and floating-point numbers. */
final class NumberWriter extends FixedWidthWriter {
  private static final int EXACT_FLOAT_DIGITS = 6;

  private final DataType type;
  private final boolean floating;
  private final boolean unsigned;
  private final int bits;
  private final int scale;

  // What the short way takes: values that surely fit, and cannot change the plan.
  private final PlainNumber number = new PlainNumber();
  private final byte mark;
  private final int plainWholeDigits;
  private final int plainScale;
  private final int plainDigits;
  private final int plainSign;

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
      digits = bits == 64 ? Quotient.MOST_DIGITS : EXACT_FLOAT_DIGITS;
    } else if (type.kind() == TypeKind.DECIMAL) {
      digits = type.size();
    } else {
      digits = bits == 64 ? PlainNumber.MOST_DIGITS : (int) ((bits - 1) * Math.log10(2));
    }
    plainDigits = digits;
    plainSign = unsigned ? 0 : -1;
    plainWholeDigits = nullLooksLikeNumber() ? -1 : digits - scale;
    plainScale = !plan.profile.numbers.isMarkSettled() ? 0 : floating ? digits : scale;
  }

  private boolean nullLooksLikeNumber() {
    return plan.profile.rules.hasNullTexts()
        && plan.profile.rules.options.nullTexts().stream()
            .anyMatch(word -> word.chars().anyMatch(ByteText::isDigit));
  }

  @Override
  int storeAll(int row, int count, byte[] bytes, long[] slices, int first, int step) {
    for (int i = 0; i < count; i++) {
      long slice = slices[first + i * step];
      if (!(Slices.isVerbatim(slice)
          ? storePlain(row + i, bytes, Slices.from(slice), Slices.to(slice))
          : storeEmpty(i, slice))) {
        return i;
      }
    }
    return count;
  }

  @Override
  boolean storePlain(int row, byte[] bytes, int from, int to) {
    PlainNumber plain = number;
    if (!plain.read(bytes, from, to, mark)
        || plain.whole > plainWholeDigits
        || plain.fraction > plainScale
        || plain.sign < plainSign) {
      return false;
    }
    if (floating) {
      return storePlainFloating(row, plain);
    }
    int zeros = scale - plain.fraction;
    if (zeros >= TENS.length) {
      return false;
    }
    long signed = (plain.digits ^ plain.sign) - plain.sign;
    store(row, signed * TENS[zeros], Math.multiplyHigh(signed, TENS[zeros]));
    return true;
  }

  private boolean storePlainFloating(int row, PlainNumber plain) {
    if (plain.whole + plain.fraction > plainDigits) {
      return false;
    }
    // Where both operands are exact, their quotient is the nearest there is.
    double ten = Quotient.POWERS[plain.fraction];
    if (bits == 32) {
      store(row, Float.floatToRawIntBits((float) plain.digits / (float) ten) | plain.sign << 31, 0);
      return true;
    }
    double size =
        plain.digits < Quotient.SURE_DIGITS
            ? (double) plain.digits / ten
            : Quotient.nearest(plain.digits, plain.fraction);
    if (Double.isNaN(size)) {
      return false;
    }
    store(row, Double.doubleToRawLongBits(size) | (long) plain.sign << 63, 0);
    return true;
  }

  @Override
  Outcome convert(int row, byte[] bytes, int from, int to, boolean canonical) {
    if (text == null) {
      text = new NumberText(plan.profile.rules, !plan.profile.isInferred());
    }
    Interpretation reading = plan.reading;
    int valid = text.scan(bytes, from, to, canonical);
    String fault;
    if (valid == 0 && bytes[to - 1] == '%' && plan.profile.rules.options.percent() == null) {
      fault = "is a percentage; " + Explanation.PERCENT_REMEDY;
    } else if (valid == 0) {
      fault =
          "is not a number, as "
              + type
              + " demands; correct it, pass --null if it means no value, or set such rows aside"
              + " with --rejects";
    } else if (reading.units() > 1 && !text.unit().isEmpty()) {
      fault =
          "stands in a column with both %s; load that as text, with %s"
              .formatted(
                  plan.profile.numbers.units.stream().map(Texts::quote).collect(joining(" and ")),
                  Explanation.typeOption(plan.profile.name, "VARCHAR"));
    } else if ((valid >> reading.spelling() & 1) == 0) {
      fault = "has another decimal mark than the column's other values; correct it";
    } else if ((text.disagreements() & reading.openPairs()) != 0) {
      fault = "has two meanings; " + Explanation.NUMBER_REMEDY;
    } else {
      fault = storeNumeral(row, text.numeral(reading.spelling()));
    }
    return fault == null ? Outcome.WRITTEN : refuse(bytes, from, to, fault);
  }

  /** Returns what is wrong with the number, if it cannot be stored. */
  private @Nullable String storeNumeral(int row, Numeral numeral) {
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
