package dev.waybill.postgresql.encode;

import java.util.function.IntUnaryOperator;
import java.util.function.LongUnaryOperator;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.FieldVector;

/**
 * Numbers, dates and timestamps, which travel as they are or counted from another zero. A value
 * outside the given range is left to a function, which translates or refuses it.
 */
final class FixedWidthEncoders {
  private FixedWidthEncoders() {}

  /** Values of 4 bytes. */
  static final class FourBytes extends FieldEncoder.Fixed {
    private final int least;
    private final int most;
    private final int shift;
    private final IntUnaryOperator outside;

    FourBytes(FieldVector vector, int least, int most, int shift, IntUnaryOperator outside) {
      super(vector);
      this.least = least;
      this.most = most;
      this.shift = shift;
      this.outside = outside;
    }

    @Override
    void write(int row, CopyBuffer out) {
      int value = MemoryUtil.getInt(data + 4L * row);
      out.setInt(
          out.field(4),
          value >= least && value <= most ? value - shift : outside.applyAsInt(value));
    }

    @Override
    long mostBytes() {
      return 8;
    }

    @Override
    void write(RowBlock block) {
      byte[] bytes = block.out.array();
      int[] ends = block.ends;
      for (int i = 0, row = block.first, count = block.count; i < count; i++, row++) {
        int value = MemoryUtil.getInt(data + 4L * row);
        if (isNull(row) || value < least || value > most) {
          write(block, i);
        } else {
          ends[i] = put(value - shift, bytes, ends[i]);
        }
      }
    }

    private static int put(int value, byte[] bytes, int at) {
      CopyBuffer.LONGS.set(bytes, at, 4L << 32 | Integer.toUnsignedLong(value));
      return at + 8;
    }
  }

  /** Values of 8 bytes. */
  static final class EightBytes extends FieldEncoder.Fixed {
    private final long least;
    private final long most;
    private final long shift;
    private final LongUnaryOperator outside;

    EightBytes(FieldVector vector, long least, long most, long shift, LongUnaryOperator outside) {
      super(vector);
      this.least = least;
      this.most = most;
      this.shift = shift;
      this.outside = outside;
    }

    @Override
    void write(int row, CopyBuffer out) {
      long value = MemoryUtil.getLong(data + 8L * row);
      out.setLong(
          out.field(8),
          value >= least && value <= most ? value - shift : outside.applyAsLong(value));
    }

    @Override
    long mostBytes() {
      return 12;
    }

    @Override
    void write(RowBlock block) {
      byte[] bytes = block.out.array();
      int[] ends = block.ends;
      for (int i = 0, row = block.first, count = block.count; i < count; i++, row++) {
        long value = MemoryUtil.getLong(data + 8L * row);
        if (isNull(row) || value < least || value > most) {
          write(block, i);
        } else {
          ends[i] = put(value - shift, bytes, ends[i]);
        }
      }
    }

    private static int put(long value, byte[] bytes, int at) {
      CopyBuffer.INTS.set(bytes, at, 8);
      CopyBuffer.LONGS.set(bytes, at + 4, value);
      return at + 12;
    }
  }
}
