package dev.waybill.postgresql.decode;

import dev.waybill.api.Texts;
import dev.waybill.api.type.DataType;
import java.util.stream.LongStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.util.MemoryUtil;

/** Reads a {@code numeric} as a DECIMAL, having checked that it fits. */
final class DecimalDecoder extends ColumnDecoder.Fixed {
  private static final int LONG_DIGITS = 18;
  private static final long[] TENS =
      LongStream.iterate(1, power -> power * 10).limit(LONG_DIGITS + 1).toArray();

  private final DataType type;
  private final int scale;
  private final int leastScale;

  /** The least unscaled value that has too many digits, as far as a long tells. */
  private final long limit;

  /** The 128 bits of a wide value, while it is put together. */
  private long high;

  private long low;

  DecimalDecoder(DataType type, boolean oneScale, BufferAllocator allocator) {
    super(16, allocator);
    this.type = type;
    this.scale = type.scale();
    this.leastScale = oneScale ? scale : 0;
    this.limit = TENS[Math.min(type.size(), LONG_DIGITS)];
  }

  @Override
  void write(Fields values) {
    byte[] bytes = values.bytes;
    int[] starts = values.starts;
    long out = claim(values);
    for (int i = 0, count = values.count; i < count; i++) {
      write(bytes, starts[i], out + 16L * i);
    }
  }

  private void write(byte[] bytes, int at, long address) {
    int given = Numeric.scale(bytes, at);
    boolean isNull = at == 0;
    if (!Numeric.isFinite(bytes, at) || given > scale || (given < leastScale && !isNull)) {
      throw unfit(bytes, at);
    }
    int digits = Numeric.count(bytes, at);
    // The decimal digits from the start of the first stored one to the end of the scale.
    int places = 4 * (Numeric.weight(bytes, at) + 1) + scale;
    if (digits > 4 || places > LONG_DIGITS) {
      if (Numeric.wholeDigits(bytes, at) > type.size() - scale) {
        throw unfit(bytes, at);
      }
      writeWide(bytes, at, digits, places - 4 * digits, address);
      return;
    }
    long first = Numeric.firstSixteenDigits(bytes, at);
    long value = places <= 16 ? first / TENS[16 - places] : first * TENS[places - 16];
    if (value >= limit) {
      throw unfit(bytes, at);
    }
    long sign = Numeric.signMask(bytes, at);
    value = (value ^ sign) - sign;
    MemoryUtil.putLong(address, value);
    MemoryUtil.putLong(address + 8, value >> 63);
  }

  private UnfitValue unfit(byte[] bytes, int at) {
    return UnfitValue.unforeseen(Texts.quote(Numeric.text(bytes, at)) + " does not fit " + type);
  }

  /**
   * @param zeros to add to the stored digits or, if negative, to take from the last of them
   */
  private void writeWide(byte[] bytes, int at, int digits, int zeros, long address) {
    high = 0;
    low = 0;
    for (int i = 0; i < digits; i++) {
      int cut = i == digits - 1 && zeros < 0 ? -zeros : 0;
      append(TENS[4 - cut], Numeric.digit(bytes, at, i) / TENS[cut]);
    }
    for (int left = zeros; left > 0; left -= LONG_DIGITS) {
      append(TENS[Math.min(left, LONG_DIGITS)], 0);
    }
    boolean negative = Numeric.isNegative(bytes, at);
    MemoryUtil.putLong(address, negative ? -low : low);
    MemoryUtil.putLong(address + 8, negative ? ~high + (low == 0 ? 1 : 0) : high);
  }

  private void append(long factor, long addend) {
    // The last term makes the signed product of the low half an unsigned one.
    high = high * factor + Math.multiplyHigh(low, factor) + (low >> 63 & factor);
    low = low * factor + addend;
    if (Long.compareUnsigned(low, addend) < 0) {
      high++;
    }
  }
}
