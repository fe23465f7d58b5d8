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
    return new FieldEncoder.Direct(vector, Digits.MOST_BYTES) {
      @Override
      int put(int row, long to) {
        long value = NumberEncoders.read(kind, data, row);
        return digits.put(kind == TypeKind.UBIGINT ? 0 : value >> 63, value, presence(row), to);
      }
    };
  }

  /** DECIMALs of one scale. */
  private static final class Decimals extends FieldEncoder.Direct {
    private final Digits digits;

    Decimals(FieldVector vector, int scale) {
      super(vector, Digits.MOST_BYTES);
      digits = new Digits(scale);
    }

    @Override
    int put(int row, long to) {
      long address = data + 16L * row;
      return digits.put(
          MemoryUtil.getLong(address + 8), MemoryUtil.getLong(address), presence(row), to);
    }

    @Override
    void write(RowBlock block) {
      long start = block.out.address(0);
      int[] ends = block.ends;
      for (int i = 0, row = block.first; i < ends.length; i++, row++) {
        ends[i] += put(row, start + ends[i]);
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

  /**
   * Writes 128-bit integers that count units of one scale. Digits are made a word of four at a
   * time. Most values need only one word, and take no branch that depends on them.
   */
  private static final class Digits {
    /** A field of 38 decimal digits, which lie across 11 of ours. */
    static final int MOST_BYTES = Integer.BYTES + HEADER_BYTES + 2 * 11;

    private static final long TWO_DIGITS = (long) BASE * BASE;
    private static final long FOUR_DIGITS = TWO_DIGITS * TWO_DIGITS;
    private static final long LOW_HALF = 0xFFFFFFFFL;

    private final int scale;
    private final int afterPoint;

    /** What fills the last digit when the scale is no multiple of four. */
    private final int padding;

    /** The magnitude below which a padded value fits one word. */
    private final long oneWord;

    /** What is left of a long value while it is divided. */
    private long restHigh;

    private long restLow;

    /** The words that follow a long value's first, from the last. */
    private final long[] words = new long[2];

    Digits(int scale) {
      this.scale = scale;
      afterPoint = (scale + 3) / 4;
      padding = POWERS_OF_TEN[afterPoint * 4 - scale];
      oneWord = FOUR_DIGITS / padding;
    }

    /** As {@link FieldEncoder.Direct#put}, with the row's {@link FieldEncoder#presence}. */
    int put(long high, long low, int present, long to) {
      high &= present;
      low &= present;
      long first = Math.abs(low) * padding;
      int more = 0;
      if (high != low >> 63 || low >= oneWord || low <= -oneWord) {
        more = split(high, low);
        first = restLow;
      }
      long word = word(first);
      int zeros = Long.numberOfLeadingZeros(word) / Short.SIZE;
      int count = 4 * (more + 1) - zeros;
      // The server would read the zeros at the end one by one, and then drop them.
      int sent =
          Math.max(0, count - Long.numberOfTrailingZeros(more == 0 ? word : words[0]) / Short.SIZE);
      int length = HEADER_BYTES + 2 * sent;
      CopyBuffer.putInt(to, length | ~present);
      CopyBuffer.putLong(to + 4, header(sent, count - 1 - afterPoint, high < 0, scale));
      CopyBuffer.putLong(to + 4 + HEADER_BYTES, word << (zeros * Short.SIZE));
      for (int i = 0; i < more; i++) {
        CopyBuffer.putLong(to + 4 + HEADER_BYTES + 2L * count - Long.BYTES * (i + 1L), words[i]);
      }
      return 4 + (length & present);
    }

    /** The four digits of a number below {@link #FOUR_DIGITS}. */
    private static long word(long number) {
      long upper = number / TWO_DIGITS;
      long pairs = upper << 32 | (number - upper * TWO_DIGITS);
      // Divides both halves by 10,000.
      long firsts =
          ((upper * 109_951_163) >>> 40) << 32 | ((pairs & LOW_HALF) * 109_951_163) >>> 40;
      return firsts << 16 | (pairs - firsts * BASE);
    }

    /** Fills {@link #words} and counts them. The number for the first word is left in the rest. */
    private int split(long high, long low) {
      restHigh = high >= 0 ? high : low == 0 ? -high : ~high;
      restLow = high >= 0 ? low : -low;
      int count = 0;
      int factor = padding;
      do {
        long lower = divideRest(TWO_DIGITS / factor) * factor;
        words[count++] = word(divideRest(TWO_DIGITS) * TWO_DIGITS + lower);
        factor = 1;
      } while (restHigh != 0 || restLow < 0 || restLow >= FOUR_DIGITS);
      return count;
    }

    /** Long division, by a number below 2^31. Returns the remainder. */
    private long divideRest(long divisor) {
      long high = Long.divideUnsigned(restHigh, divisor);
      long upperPart = (restHigh - high * divisor) << 32 | restLow >>> 32;
      long upper = upperPart / divisor;
      long lowerPart = (upperPart - upper * divisor) << 32 | (restLow & LOW_HALF);
      long lower = lowerPart / divisor;
      restHigh = high;
      restLow = upper << 32 | lower;
      return lowerPart - lower * divisor;
    }
  }
}
