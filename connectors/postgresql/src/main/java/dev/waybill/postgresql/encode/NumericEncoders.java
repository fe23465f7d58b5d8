package dev.waybill.postgresql.encode;

import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.postgresql.type.PgType;
import dev.waybill.postgresql.type.PostgresTypes;
import dev.waybill.postgresql.type.ValueRefusal;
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
        || !PostgresTypes.keepsScale(delivered, numeric)) {
      return null;
    }
    if (PostgresTypes.isText(delivered)) {
      return NumericEncoders::spelledIntegers;
    }
    return kind == TypeKind.DECIMAL
        ? vector -> new Decimals(vector, delivered.scale())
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

  /** DECIMALs of one scale. */
  private static final class Decimals extends FieldEncoder.Fixed {
    private final Digits digits;

    Decimals(FieldVector vector, int scale) {
      super(vector);
      digits = new Digits(scale);
    }

    @Override
    void write(int row, CopyBuffer out) {
      long address = data + 16L * row;
      digits.write(MemoryUtil.getLong(address + 8), MemoryUtil.getLong(address), out);
    }

    @Override
    void write(RowBlock block) {
      byte[] bytes = block.out.array();
      int[] ends = block.ends;
      for (int i = 0, row = block.first, count = block.count; i < count; i++, row++) {
        long low = MemoryUtil.getLong(data + 16L * row);
        if (isNull(row) || !digits.isTiny(MemoryUtil.getLong(data + 16L * row + 8), low)) {
          write(block, i);
        } else {
          ends[i] = digits.writeTiny(low, bytes, ends[i]);
        }
      }
    }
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
    out.setLong(start, header(count, weight, negative, scale));
    return start + HEADER_BYTES;
  }

  private static long header(int count, int weight, boolean negative, int scale) {
    return (long) count << 48 | (weight & 0xFFFFL) << 32 | (negative ? NEGATIVE << 16 : 0) | scale;
  }

  /** Writes 128-bit integers that count units of one scale. */
  private static final class Digits {
    private final int scale;
    private final int afterPoint;

    /** What fills the last digit when the scale is no multiple of four. */
    private final int padding;

    /** The magnitude below which a padded value fits a long. */
    private final long small;

    /** The magnitude below which it has at most three digits. */
    private final long tiny;

    private final int[] digits = new int[11];
    private final long[] limbs = new long[5];

    Digits(int scale) {
      this.scale = scale;
      afterPoint = (scale + 3) / 4;
      padding = POWERS_OF_TEN[afterPoint * 4 - scale];
      small = Long.MAX_VALUE / padding;
      tiny = (long) BASE * BASE * BASE / padding;
    }

    boolean isTiny(long high, long low) {
      return high == low >> 63 && low < tiny && low > -tiny;
    }

    /** Writes a field with no branch on its number of digits, and returns where it ends. */
    int writeTiny(long value, byte[] bytes, int at) {
      long padded = Math.abs(value) * padding;
      long upper = padded / BASE;
      long first = upper / BASE;
      long packed = first << 48 | (upper - first * BASE) << 32 | (padded - upper * BASE) << 16;
      int zeros = Long.numberOfLeadingZeros(packed | 0xFFFF) / Short.SIZE;
      int count = 3 - zeros;
      CopyBuffer.INTS.set(bytes, at, HEADER_BYTES + 2 * count);
      CopyBuffer.LONGS.set(bytes, at + 4, header(count, count - 1 - afterPoint, value < 0, scale));
      CopyBuffer.LONGS.set(bytes, at + 4 + HEADER_BYTES, packed << (zeros * Short.SIZE));
      return at + 4 + HEADER_BYTES + 2 * count;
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
