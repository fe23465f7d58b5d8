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
  private final int mostWholeDigits;

  /** The 128 bits of a wide value, while it is put together. */
  private long high;

  private long low;

  DecimalDecoder(DataType type, boolean oneScale, BufferAllocator allocator) {
    super(16, allocator);
    this.type = type;
    this.scale = type.scale();
    this.leastScale = oneScale ? scale : 0;
    this.mostWholeDigits = type.size() - scale;
  }

  @Override
  void write(Fields values) {
    byte[] bytes = values.bytes;
    int[] starts = values.starts;
    long out = claim(values);
    for (int i = 0, count = values.count; i < count; i++) {
      long address = out + 16L * i;
      if (starts[i] == 0) {
        MemoryUtil.putLong(address, 0);
        MemoryUtil.putLong(address + 8, 0);
      } else {
        write(bytes, starts[i], address);
      }
    }
  }

  private void write(byte[] bytes, int at, long address) {
    int given = Numeric.scale(bytes, at);
    int places = 4 * (Numeric.weight(bytes, at) + 1);
    if (!Numeric.isFinite(bytes, at)
        || given > scale
        || given < leastScale
        || (places > mostWholeDigits && Numeric.wholeDigits(bytes, at) > mostWholeDigits)) {
      throw UnfitValue.unforeseen(Texts.quote(Numeric.text(bytes, at)) + " does not fit " + type);
    }
    int digits = Numeric.count(bytes, at);
    // The zeros to add to the stored digits or, if negative, to take from the last of them.
    int zeros = places + scale - 4 * digits;
    if (digits <= 4 && places + scale <= LONG_DIGITS) {
      long value = 0;
      for (int i = 0; i < digits; i++) {
        value = value * Numeric.BASE + Numeric.digit(bytes, at, i);
      }
      value = zeros < 0 ? value / TENS[-zeros] : value * TENS[zeros];
      value = Numeric.isNegative(bytes, at) ? -value : value;
      MemoryUtil.putLong(address, value);
      MemoryUtil.putLong(address + 8, value >> 63);
    } else {
      writeWide(bytes, at, digits, zeros, address);
    }
  }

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
