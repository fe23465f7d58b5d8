package dev.waybill.postgresql.decode;

/**
 * One column's values in some rows, or the elements of some arrays: where each stands in the bytes
 * of {@link CopyRows}. A NULL stands at 0 and has no length, so it reads as zero without a branch.
 */
final class Fields {
  byte[] bytes = new byte[0];
  int count;

  /** For each value, where its length word stands. */
  int[] cursors = new int[0];

  /** For each value, where its row or array ends. */
  int[] ends = new int[0];

  int[] starts = new int[0];
  int[] lengths = new int[0];

  /** Makes room for values whose {@link #cursors} and {@link #ends} the caller then sets. */
  void reset(byte[] newBytes, int newCount) {
    bytes = newBytes;
    count = newCount;
    if (cursors.length < count) {
      cursors = new int[count + count / 4];
      ends = new int[cursors.length];
      starts = new int[cursors.length];
      lengths = new int[cursors.length];
    }
  }

  /** Stands before the first column of some rows. */
  void reset(CopyRows rows, int from, int to) {
    reset(rows.bytes(), to - from);
    for (int i = 0; i < count; i++) {
      cursors[i] = rows.start(from + i) + CopyRows.FIRST_FIELD;
      ends[i] = rows.start(from + i + 1);
    }
  }

  /** Finds the values at the cursors, and moves those on to the next column. */
  void advance() {
    byte[] bytes = this.bytes;
    int[] cursors = this.cursors;
    int[] starts = this.starts;
    int[] lengths = this.lengths;
    int[] ends = this.ends;
    int room = 0;
    for (int i = 0, count = this.count; i < count; i++) {
      int start = cursors[i] + Integer.BYTES;
      int length = BigEndian.intAt(bytes, start - Integer.BYTES);
      int present = ~(length >> 31);
      starts[i] = start & present;
      lengths[i] = length & present;
      cursors[i] = start + (length & present);
      room |= (ends[i] - start) | (ends[i] - start - (length & present));
    }
    // Decoders claim memory by these lengths.
    if (room < 0) {
      throw CopyRows.malformed(null);
    }
  }

  boolean isNull(int index) {
    return starts[index] == 0;
  }
}
