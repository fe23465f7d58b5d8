package dev.waybill.files.format.json.plan;

import dev.waybill.files.format.json.value.JsonRecords;
import org.apache.arrow.memory.ArrowBuf;

/** Sets the bits of a struct's or list's rows that are not NULL, a byte at a time. */
final class Validity {
  private Validity() {}

  /** Takes a block as {@link ValuePlan.Writer#write} does. The buffer must have room for it. */
  static void set(ArrowBuf validity, int[] values, int offset, int firstRow, int rows) {
    int bits = 0;
    for (int i = 0; i < rows; i++) {
      int row = firstRow + i;
      bits |= (values[offset + i] == JsonRecords.NONE ? 0 : 1) << (row & 7);
      if ((row & 7) == 7 || i == rows - 1) {
        validity.setByte(row >> 3, validity.getByte(row >> 3) | bits);
        bits = 0;
      }
    }
  }
}
