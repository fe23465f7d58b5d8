package dev.waybill.postgresql;

import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/**
 * Exact numbers as binary {@code numeric}: a count of digits, the weight of the first, a sign and a
 * scale, then digits of base 10,000, aligned at the point. The server strips zeros at either end.
 */
final class NumericEncoders {
  private static final int BASE = 10_000;
  private static final int HEADER_BYTES = 8;
  private static final int NEGATIVE = 0x4000;
  private static final int MOST_DECIMAL_DIGITS = 131_072;
  private static final int[] POWERS_OF_TEN = {1, 10, 100, 1000};

  private NumericEncoders() {}

  /** Null where a value's text has to be checked or read by the server. */
  static FieldEncoder.@Nullable Factory of(DataType delivered, PgType numeric) {
    TypeKind kind = delivered.kind();
    if (!(kind.isInteger() || kind == TypeKind.DECIMAL)
        || !TypeMapping.keepsScale(delivered, numeric)) {
      return null;
    }
    if (TypeMapping.isText(delivered)) {
      return NumericEncoders::spelledIntegers;
    }
    return kind == TypeKind.DECIMAL
        ? vector -> decimals(vector, delivered.scale())
        : vector -> integers(vector, kind);
  }

  private static FieldEncoder integers(FieldVector vector, TypeKind kind) {
    Digits digits = new Digits(0);
    return new FieldEncoder.Fixed(vector) {
      @Override
      void write(int row, CopyBuffer out) {
        long value = NumberEncoders.read(kind, data, row);
        digits.write(kind == TypeKind.UBIGINT ? 0 : value >> 63, value, out);
      }
    };
  }

  private static FieldEncoder decimals(FieldVector vector, int scale) {
    Digits digits = new Digits(scale);
    return new FieldEncoder.Fixed(vector) {
      @Override
      void write(int row, CopyBuffer out) {
        long address = data + 16L * row;
        digits.write(MemoryUtil.getLong(address + 8), MemoryUtil.getLong(address), out);
      }
    };
  }

  private static FieldEncoder spelledIntegers(FieldVector vector) {
    return new FieldEncoder.Variable(vector) {
      @Override
      void write(int row, CopyBuffer out) {
        long next = address(row);
        long end = next + length(row);
        boolean negative = MemoryUtil.getByte(next) == '-';
        next += negative ? 1 : 0;
        if (end - next > MOST_DECIMAL_DIGITS) {
          throw ValueRefusal.outOfRange("numeric");
        }
        int count = (int) (end - next + 3) / 4;
        int position = header(count, count - 1, negative, 0, out);
        for (int left = count - 1; left >= 0; left--, position += 2) {
          int digit = 0;
          while (next < end - 4L * left) {
            digit = digit * 10 + MemoryUtil.getByte(next++) - '0';
          }
          out.setShort(position, digit);
        }
      }
    };
  }

  /** Starts a value, and returns where its digits go. */
  private static int header(int count, int weight, boolean negative, int scale, CopyBuffer out) {
    int start = out.field(HEADER_BYTES + 2 * count);
    out.setInt(start, count << 16 | (weight & 0xFFFF));
    out.setInt(start + 4, (negative ? NEGATIVE << 16 : 0) | scale);
    return start + HEADER_BYTES;
  }

  /** Writes 128-bit integers that count units of one scale. */
  private static final class Digits {
    private final int scale;
    private final int afterPoint;

    /** What fills the last digit when the scale is no multiple of four. */
    private final int padding;

    /** The magnitude below which a padded value fits a long. */
    private final long small;

    private final int[] digits = new int[11];
    private final long[] limbs = new long[5];

    Digits(int scale) {
      this.scale = scale;
      afterPoint = (scale + 3) / 4;
      padding = POWERS_OF_TEN[afterPoint * 4 - scale];
      small = Long.MAX_VALUE / padding;
    }

    void write(long high, long low, CopyBuffer out) {
      int count = 0;
      if (high == low >> 63 && low < small && low > -small) {
        for (long rest = Math.abs(low) * padding; rest != 0; rest /= BASE) {
          digits[count++] = (int) (rest % BASE);
        }
      } else {
        count = high < 0 ? splitWide(low == 0 ? -high : ~high, -low) : splitWide(high, low);
      }
      int position = header(count, count - 1 - afterPoint, high < 0, scale, out);
      for (int i = count - 1; i >= 0; i--, position += 2) {
        out.setShort(position, digits[i]);
      }
    }

    /** Long division in limbs of 32 bits. Fills the digits from the last, and counts them. */
    private int splitWide(long high, long low) {
      long carry = 0;
      for (int i = 0; i < limbs.length; i++) {
        long limb = i == 4 ? 0 : (i < 2 ? low : high) >>> (i % 2 * 32) & 0xFFFFFFFFL;
        carry += limb * padding;
        limbs[i] = carry & 0xFFFFFFFFL;
        carry >>>= 32;
      }
      int count = 0;
      for (long left = 1; left != 0; ) {
        long remainder = 0;
        left = 0;
        for (int i = limbs.length - 1; i >= 0; i--) {
          long part = remainder << 32 | limbs[i];
          limbs[i] = part / BASE;
          remainder = part % BASE;
          left |= limbs[i];
        }
        digits[count++] = (int) remainder;
      }
      return count;
    }
  }
}
