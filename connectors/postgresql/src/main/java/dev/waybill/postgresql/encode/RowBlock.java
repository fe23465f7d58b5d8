package dev.waybill.postgresql.encode;

import dev.waybill.postgresql.type.ValueRefusal;

/**
 * Encodes some rows of binary COPY column by column, which takes about half the time of going row
 * by row. Each row is put together in a slot of the buffer, and the slots are then closed up.
 */
final class RowBlock {
  private static final int MOST_ROWS = 128;

  /** With fewer, to go from column to column would cost more than their values. */
  private static final int LEAST_ROWS = 32;

  private static final int LARGEST_SLOT = 24 << 10;

  /** A short field is written in whole words, which may run past it. */
  static final int SLACK = 16;

  /** Where each row ends so far. */
  final int[] ends;

  final int first;
  final CopyBuffer out;

  private RowBlock(int first, int count, CopyBuffer out) {
    this.ends = new int[count];
    this.first = first;
    this.out = out;
  }

  /** The room that any of these rows needs; 0 if they are too long for blocks, or may be. */
  static int slotBytes(FieldEncoder[] fields) {
    long bytes = Short.BYTES + SLACK;
    for (FieldEncoder field : fields) {
      long most = field.mostBytes();
      if (most < 0) {
        return 0;
      }
      bytes += most;
    }
    return bytes <= LARGEST_SLOT ? (int) bytes : 0;
  }

  /** Appends rows from the start of a range, and returns how many: none if a value is refused. */
  static int encode(FieldEncoder[] fields, int slotBytes, int from, int to, CopyBuffer out) {
    int fitting = Math.max(LEAST_ROWS, Math.min(MOST_ROWS, CopyBuffer.FULL / slotBytes));
    int count = Math.min(to - from, fitting);
    RowBlock block = new RowBlock(from, count, out);
    int start = out.reserve(count * slotBytes);
    for (int i = 0; i < count; i++) {
      out.setShort(start + i * slotBytes, fields.length);
      block.ends[i] = start + i * slotBytes + Short.BYTES;
    }
    try {
      for (FieldEncoder field : fields) {
        field.write(block);
      }
    } catch (ValueRefusal refusal) {
      out.truncate(start);
      return 0;
    }
    int end = start;
    for (int i = 0, slot = start; i < count; i++, slot += slotBytes) {
      int length = block.ends[i] - slot;
      if (length > slotBytes - SLACK) {
        throw new IllegalStateException("a row is longer than its encoders foresaw");
      }
      out.setBytes(end, out.address(slot), length);
      end += length;
    }
    out.truncate(end);
    return count;
  }
}
