package dev.waybill.files.format.typing;

import java.util.Objects;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.BaseFixedWidthVector;

/** Writes values of one size straight into a vector's memory, having checked that they fit. */
abstract sealed class FixedWidthWriter extends ColumnWriter
    permits BooleanWriter, NumberWriter, TimeWriter {
  static final long[] TENS = new long[19];

  static {
    TENS[0] = 1;
    for (int i = 1; i < TENS.length; i++) {
      TENS[i] = TENS[i - 1] * 10;
    }
  }

  private final BaseFixedWidthVector vector;
  private final int width;
  private int capacity;
  private long validity;
  private long data;

  FixedWidthWriter(ColumnPlan plan, BaseFixedWidthVector vector) {
    super(plan);
    this.vector = vector;
    this.width = vector.getTypeWidth();
  }

  /** Converts a trimmed value that is not blank, in whatever spelling the plan allows. */
  abstract Outcome convert(int row, byte[] bytes, int from, int to, boolean canonical);

  @Override
  public final Outcome writeCanonical(int row, byte[] bytes, int from, int to) {
    return writeAny(row, bytes, from, to, true);
  }

  final Outcome writeAny(int row, byte[] bytes, int start, int end, boolean canonical) {
    int from = ByteText.trimStart(bytes, start, end);
    int to = ByteText.trimEnd(bytes, from, end);
    if (plan.profile.timesOnly && from == to) {
      return Outcome.MISLED;
    }
    if (plan.profile.rules.isNull(bytes, from, to)) {
      writeNull(row);
      return Outcome.WRITTEN;
    }
    return misleads(bytes, from, to, canonical)
        ? Outcome.MISLED
        : convert(row, bytes, from, to, canonical);
  }

  @Override
  public final void writeNull(int row) {
    reserve(row);
    setBit(validity, row, false);
  }

  @Override
  public final void finish(int rows) {
    capacity = 0;
    vector.setValueCount(rows);
  }

  final Outcome put(int row, long value) {
    return put(row, value, value >> 63);
  }

  /** Stores as many of the 128 bits as the vector's values have. */
  final Outcome put(int row, long low, long high) {
    reserve(row);
    setBit(validity, row, true);
    long at = data + (long) row * width;
    switch (width) {
      case 16 -> {
        MemoryUtil.putLong(at, low);
        MemoryUtil.putLong(at + 8, high);
      }
      case 8 -> MemoryUtil.putLong(at, low);
      case 4 -> MemoryUtil.putInt(at, (int) low);
      case 2 -> MemoryUtil.putShort(at, (short) low);
      case 1 -> MemoryUtil.putByte(at, (byte) low);
      default -> setBit(data, row, low != 0);
    }
    return Outcome.WRITTEN;
  }

  private void reserve(int row) {
    if (row < 0 || row >= capacity) {
      grow(row);
    }
  }

  private void grow(int row) {
    while (row >= vector.getValueCapacity()) {
      vector.reAlloc();
    }
    capacity = vector.getValueCapacity();
    Objects.checkIndex(row, capacity);
    validity = vector.getValidityBufferAddress();
    data = vector.getDataBufferAddress();
  }
}
