package dev.waybill.postgresql.encode;

import java.util.function.IntUnaryOperator;
import java.util.function.LongUnaryOperator;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.FieldVector;

/**
 * Booleans, and the numbers, dates and timestamps that travel as they are or counted from another
 * zero. A value outside the given range is left to a function, which translates or refuses it.
 *
 * <p>NULLs come at random, so they take no branch: the length is masked to -1, and the next field
 * overwrites the value.
 */
final class FixedWidthEncoders {
  private FixedWidthEncoders() {}

  /** Values of 1 bit. */
  static final class Booleans extends FieldEncoder.Direct {
    Booleans(FieldVector vector) {
      super(vector, 5);
    }

    @Override
    int put(int row, long to) {
      int present = presence(row);
      CopyBuffer.putInt(to, 1 | ~present);
      MemoryUtil.putByte(to + 4, (byte) bit(data, row));
      return 4 + (1 & present);
    }

    @Override
    void write(RowBlock block) {
      long start = block.out.address(0);
      int[] ends = block.ends;
      for (int i = 0, row = block.first; i < ends.length; i++, row++) {
        ends[i] += put(row, start + ends[i]);
      }
    }
  }

  /** Values of 4 bytes. */
  static final class FourBytes extends FieldEncoder.Direct {
    private final int least;
    private final int most;
    private final int shift;
    private final IntUnaryOperator outside;

    FourBytes(FieldVector vector, int least, int most, int shift, IntUnaryOperator outside) {
      super(vector, 8);
      this.least = least;
      this.most = most;
      this.shift = shift;
      this.outside = outside;
    }

    @Override
    int put(int row, long to) {
      int present = presence(row);
      int value = MemoryUtil.getInt(data + 4L * row) & present;
      CopyBuffer.putInt(to, 4 | ~present);
      CopyBuffer.putInt(
          to + 4, value >= least && value <= most ? value - shift : outside.applyAsInt(value));
      return 4 + (4 & present);
    }

    @Override
    void write(RowBlock block) {
      long start = block.out.address(0);
      int[] ends = block.ends;
      for (int i = 0, row = block.first; i < ends.length; i++, row++) {
        ends[i] += put(row, start + ends[i]);
      }
    }
  }

  /** Values of 8 bytes. */
  static final class EightBytes extends FieldEncoder.Direct {
    private final long least;
    private final long most;
    private final long shift;
    private final LongUnaryOperator outside;

    EightBytes(FieldVector vector, long least, long most, long shift, LongUnaryOperator outside) {
      super(vector, 12);
      this.least = least;
      this.most = most;
      this.shift = shift;
      this.outside = outside;
    }

    @Override
    int put(int row, long to) {
      int present = presence(row);
      long value = MemoryUtil.getLong(data + 8L * row) & present;
      CopyBuffer.putInt(to, 8 | ~present);
      CopyBuffer.putLong(
          to + 4, value >= least && value <= most ? value - shift : outside.applyAsLong(value));
      return 4 + (8 & present);
    }

    @Override
    void write(RowBlock block) {
      long start = block.out.address(0);
      int[] ends = block.ends;
      for (int i = 0, row = block.first; i < ends.length; i++, row++) {
        ends[i] += put(row, start + ends[i]);
      }
    }
  }
}
