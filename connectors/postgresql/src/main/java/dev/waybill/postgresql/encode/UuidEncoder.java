package dev.waybill.postgresql.encode;

import dev.waybill.api.batch.UuidText;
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

  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  UuidEncoder(FieldVector vector) {
    super(vector);
  }

  @Override
  long mostBytes() {
    return Integer.BYTES + UuidText.BYTES;
  }

  @Override
  void write(int row, CopyBuffer out) {
    long text = address(row);
    if (length(row) != UuidText.LENGTH || !isUsual(text)) {
      throw new Shortcuts.FailedException(FROM_TEXT, null);
    }
    UuidText.pack(text, out.address(out.field(UuidText.BYTES)));
  }

  private static boolean isUsual(long text) {
    return MemoryUtil.getByte(text + 8) == '-'
        && MemoryUtil.getByte(text + 13) == '-'
        && MemoryUtil.getByte(text + 18) == '-'
        && MemoryUtil.getByte(text + 23) == '-'
        && areDigits(text, text + 4)
        && areDigits(text + 9, text + 14)
        && areDigits(text + 19, text + 24)
        && areDigits(text + 28, text + 32);
  }

  /** Whether two groups of four bytes are hexadecimal digits. */
  private static boolean areDigits(long first, long second) {
    long text =
        Integer.toUnsignedLong(MemoryUtil.getInt(first)) | (long) MemoryUtil.getInt(second) << 32;
    long digits = between(text, '0', '9') | between(text | (ONES * 0x20), 'a', 'f');
    return (digits & ~text & HIGH_BITS) == HIGH_BITS;
  }

  /** Sets the high bit of each byte that lies in a range, if all are ASCII. */
  private static long between(long text, char least, char most) {
    return (text + ONES * (0x80 - least)) & ~(text + ONES * (0x7F - most));
  }
}
