package dev.waybill.files.format.typing;

import dev.waybill.files.format.notation.ByteText;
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
  private final boolean readsCanonicalAsIs;
  private int capacity;
  private long validity;
  private long data;
  private long nulls;

  FixedWidthWriter(ColumnPlan plan, BaseFixedWidthVector vector) {
    super(plan);
    this.vector = vector;
    this.width = vector.getTypeWidth();
    this.readsCanonicalAsIs = plan.readsCanonicalAsIs();
  }

  /**
   * Stores a value that is not empty, if it surely fits and cannot change the plan. There is room
   * for the row, and for a word behind the value.
   */
  abstract boolean storePlain(int row, byte[] bytes, int from, int to);

  @Override
  public final Outcome write(int row, byte[] bytes, int from, int to) {
    return writeIfPlain(row, bytes, from, to)
        ? Outcome.WRITTEN
        : writeAny(row, bytes, from, to, false);
  }

  private boolean writeIfPlain(int row, byte[] bytes, int from, int to) {
    if (!ByteText.hasRoomForWord(bytes, to)) {
      return writeIfPlain(row, ByteText.padded(bytes, from, to), 0, to - from);
    }
    reserve(row);
    if (from < to && storePlain(row, bytes, from, to)) {
      Bitmaps.set(validity, row, 1);
      return true;
    }
    return false;
  }

  @Override
  public final int writePlain(
      int row, int count, byte[] bytes, long[] slices, int first, int step) {
    reserve(row, count);
    nulls = 0;
    int done = storeAll(row, count, bytes, slices, first, step);
    Bitmaps.put(validity, row, done, ~nulls);
    return done;
  }

  /**
   * The loop of {@link #writePlain}. Each writer has its own, since the compiler keeps a loop in
   * registers only where it calls one kind of {@link #storePlain}.
   */
  abstract int storeAll(int row, int count, byte[] bytes, long[] slices, int first, int step);

  /** Notes that one of the loop's slices is NULL, unless it is encoded. */
  final boolean storeEmpty(int index, long slice) {
    nulls |= 1L << index;
    return !Slices.isEncoded(slice);
  }

  @Override
  public final void remove(int row, int end) {
    reserve(row, end - row);
    Bitmaps.remove(validity, row, end);
    if (width == 0) {
      Bitmaps.remove(data, row, end);
    } else {
      long at = data + (long) row * width;
      MemoryUtil.copyMemory(at + width, at, (end - row - 1L) * width);
    }
  }

  /** Converts a trimmed value that is not blank, in whatever spelling the plan allows. */
  abstract Outcome convert(int row, byte[] bytes, int from, int to, boolean canonical);

  @Override
  public final Outcome writeCanonical(int row, byte[] bytes, int from, int to) {
    return readsCanonicalAsIs && writeIfPlain(row, bytes, from, to)
        ? Outcome.WRITTEN
        : writeAny(row, bytes, from, to, true);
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
    if (misleads(bytes, from, to, canonical)) {
      return Outcome.MISLED;
    }
    if (plan.profile.rules.isMissingMark(bytes, from, to, plan.profile.isInferred())) {
      writeNull(row);
      return Outcome.WRITTEN;
    }
    return convert(row, bytes, from, to, canonical);
  }

  @Override
  public final void writeNull(int row) {
    reserve(row);
    Bitmaps.set(validity, row, 0);
  }

  @Override
  public final void finish(int rows) {
    capacity = 0;
    vector.setValueCount(rows);
  }

  final Outcome put(int row, long value) {
    return put(row, value, value >> 63);
  }

  final Outcome put(int row, long low, long high) {
    reserve(row);
    Bitmaps.set(validity, row, 1);
    store(row, low, high);
    return Outcome.WRITTEN;
  }

  /** Stores as many of the 128 bits as the vector's values have, where there is room for them. */
  final void store(int row, long low, long high) {
    long at = data + (long) row * width;
    if (width == 8) {
      MemoryUtil.putLong(at, low);
    } else if (width == 16) {
      MemoryUtil.putLong(at, low);
      MemoryUtil.putLong(at + 8, high);
    } else if (width == 4) {
      MemoryUtil.putInt(at, (int) low);
    } else if (width == 2) {
      MemoryUtil.putShort(at, (short) low);
    } else if (width == 1) {
      MemoryUtil.putByte(at, (byte) low);
    } else {
      Bitmaps.set(data, row, (int) low);
    }
  }

  private void reserve(int row, int count) {
    Objects.checkIndex(count - 1, BLOCK);
    Objects.checkIndex(row, Integer.MAX_VALUE);
    reserve(row + count - 1);
  }

  private void reserve(int row) {
    if (row < 0 || row >= capacity) {
      grow(row);
    }
  }

  private void grow(int row) {
    while (row >= room()) {
      vector.reAlloc();
    }
    capacity = room();
    Objects.checkIndex(row, capacity);
    validity = vector.getValidityBufferAddress();
    data = vector.getDataBufferAddress();
  }

  private int room() {
    int rows = Math.min(vector.getValueCapacity(), Bitmaps.capacity(vector.getValidityBuffer()));
    return width == 0 ? Math.min(rows, Bitmaps.capacity(vector.getDataBuffer())) : rows;
  }
}
