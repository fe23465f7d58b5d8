package dev.waybill.postgresql.encode;

import dev.waybill.api.target.Shortcuts;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.FieldVector;

/**
 * Packs UUIDs that are spelled in the usual way, as 8-4-4-4-12 hexadecimal digits. A column of
 * UUIDs always is. A column of text may be, which spares the load a pass through DuckDB; if it is
 * not, that shortcut fails, and the engine's conversion has the last word.
 */
public final class UuidEncoder extends FieldEncoder.Variable {
  /** The name of the shortcut. */
  public static final String FROM_TEXT = "text as UUIDs";

  private static final int LENGTH = 36;
  private static final long ONES = 0x0101010101010101L;

  UuidEncoder(FieldVector vector) {
    super(vector);
  }

  @Override
  long mostBytes() {
    return Integer.BYTES + 16;
  }

  @Override
  void write(int row, CopyBuffer out) {
    long text = address(row);
    if (length(row) != LENGTH
        || MemoryUtil.getByte(text + 8) != '-'
        || MemoryUtil.getByte(text + 13) != '-'
        || MemoryUtil.getByte(text + 18) != '-'
        || MemoryUtil.getByte(text + 23) != '-') {
      throw unusual();
    }
    long to = out.address(out.field(16));
    MemoryUtil.putInt(to, unhex(text, text + 4));
    MemoryUtil.putInt(to + 4, unhex(text + 9, text + 14));
    MemoryUtil.putInt(to + 8, unhex(text + 19, text + 24));
    MemoryUtil.putInt(to + 12, unhex(text + 28, text + 32));
  }

  /** The bytes that two groups of four digits spell, the first of them lowest. */
  private static int unhex(long first, long second) {
    long text =
        Integer.toUnsignedLong(MemoryUtil.getInt(first)) | (long) MemoryUtil.getInt(second) << 32;
    // Letters have bit 6 set, and count from 1 in their low bits.
    long letters = text >>> 6 & ONES;
    long digits = (text & 0x0F * ONES) + 9 * letters;
    // The text is hexadecimal if its digits are below 16 and print as it, in lower case.
    long printed = digits + '0' * ONES + ('a' - '9' - 1) * ((digits + 6 * ONES) >>> 4 & ONES);
    if ((digits & 0x10 * ONES) != 0 || printed != (text | letters << 5)) {
      throw unusual();
    }
    long bytes = (digits << 4 | digits >>> 8) & 0x00FF00FF00FF00FFL;
    long pairs = (bytes | bytes >>> 8) & 0x0000FFFF0000FFFFL;
    return (int) (pairs | pairs >>> 16);
  }

  private static RuntimeException unusual() {
    return new Shortcuts.FailedException(FROM_TEXT, null);
  }
}
