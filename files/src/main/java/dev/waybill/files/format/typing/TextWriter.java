package dev.waybill.files.format.typing;

import dev.waybill.api.Texts;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Objects;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.VarCharVector;

/** Copies text straight into a vector's memory, having checked that it fits. */
final class TextWriter extends ColumnWriter {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

  /** Up to this length, copying whole words beats a call to the system's routine. */
  private static final int SHORT_TEXT = 64;

  private final VarCharVector vector;
  private final int mostCharacters;
  private int capacity;
  private long byteCapacity;
  private long validity;
  private long offsets;
  private long data;

  /** The rows whose end is in the offsets. */
  private int written;

  TextWriter(ColumnPlan plan, VarCharVector vector) {
    super(plan);
    this.vector = vector;
    this.mostCharacters = plan.type().size() == 0 ? Integer.MAX_VALUE : plan.type().size();
  }

  @Override
  public Outcome write(int row, byte[] bytes, int from, int to) {
    return misleads(bytes, from, to, false) ? Outcome.MISLED : copy(row, bytes, from, to);
  }

  @Override
  public Outcome writeCanonical(int row, byte[] bytes, int from, int to) {
    return misleads(bytes, from, to, true) ? Outcome.MISLED : copy(row, bytes, from, to);
  }

  private Outcome copy(int row, byte[] bytes, int from, int to) {
    Objects.checkFromToIndex(from, to, bytes.length);
    int length = to - from;
    if (length > mostCharacters && characters(bytes, from, to) > mostCharacters) {
      String size = Texts.count(characters(bytes, from, to), "character");
      return refuse(
          bytes,
          from,
          to,
          "has " + size + ", too many for " + plan.type() + "; " + plan.widening());
    }
    int start = begin(row);
    if ((long) start + length + Long.BYTES > byteCapacity) {
      growData((long) start + length + Long.BYTES);
    }
    if (length <= SHORT_TEXT && to <= bytes.length - Long.BYTES) {
      for (int i = 0; i < length; i += Long.BYTES) {
        MemoryUtil.putLong(data + start + i, (long) WORDS.get(bytes, from + i));
      }
    } else {
      MemoryUtil.copyToMemory(bytes, from, data + start, length);
    }
    end(row, start + length, true);
    return Outcome.WRITTEN;
  }

  private static int characters(byte[] bytes, int from, int to) {
    int count = 0;
    for (int i = from; i < to; i++) {
      count += (bytes[i] & 0xC0) == 0x80 ? 0 : 1;
    }
    return count;
  }

  @Override
  public void writeNull(int row) {
    end(row, begin(row), false);
  }

  @Override
  public void finish(int rows) {
    begin(rows);
    capacity = 0;
    byteCapacity = 0;
    vector.setLastSet(rows - 1);
    vector.setValueCount(rows);
  }

  /** Makes room for a row, and returns where its text starts. */
  private int begin(int row) {
    if (row < 0 || row >= capacity) {
      growRows(row);
    }
    for (; written < row; written++) {
      MemoryUtil.putInt(offsets + 4L * written + 4, MemoryUtil.getInt(offsets + 4L * written));
    }
    return MemoryUtil.getInt(offsets + 4L * row);
  }

  private void end(int row, int offset, boolean valid) {
    MemoryUtil.putInt(offsets + 4L * row + 4, offset);
    setBit(validity, row, valid);
    written = row + 1;
  }

  private void growRows(int row) {
    while (row >= vector.getValueCapacity()) {
      vector.reallocValidityAndOffsetBuffers();
    }
    capacity = vector.getValueCapacity();
    Objects.checkIndex(row, capacity);
    validity = vector.getValidityBufferAddress();
    offsets = vector.getOffsetBufferAddress();
  }

  private void growData(long bytes) {
    if (bytes > vector.getByteCapacity()) {
      vector.reallocDataBuffer(Math.max(bytes, 2L * vector.getByteCapacity()));
    }
    byteCapacity = vector.getByteCapacity();
    data = vector.getDataBufferAddress();
  }
}
