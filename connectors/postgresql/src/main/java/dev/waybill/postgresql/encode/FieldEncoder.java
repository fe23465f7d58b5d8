package dev.waybill.postgresql.encode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.postgresql.type.ValueRefusal;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.FieldVector;

/**
 * Writes the values of one vector as fields of a COPY. It reads the vector's memory by address,
 * unchecked, so the vector must stay open and rows must lie within it.
 */
abstract class FieldEncoder {
  /** Makes a column's encoder for each batch. */
  interface Factory {
    FieldEncoder bind(FieldVector vector);
  }

  /** Zero if no row is null. */
  private final long validity;

  FieldEncoder(FieldVector vector) {
    validity = vector.getNullCount() == 0 ? 0 : vector.getValidityBufferAddress();
  }

  final boolean isNull(int row) {
    return presence(row) == 0;
  }

  /** A mask: all bits for a value, and none for NULL. */
  final int presence(int row) {
    return validity == 0 ? -1 : -bit(validity, row);
  }

  static int bit(long address, int index) {
    return MemoryUtil.getByte(address + (index >> 3)) >> (index & 7) & 1;
  }

  /**
   * Writes a value that is not null.
   *
   * @throws ValueRefusal if it would not arrive unchanged; part of it may have been written
   */
  abstract void write(int row, CopyBuffer out);

  /** No field of this vector is longer, with its length; negative if that is not known. */
  long mostBytes() {
    return -1;
  }

  /**
   * Appends a field to each row of a block. The commonest encoders have a loop of their own, which
   * the compiler can make tight.
   */
  void write(RowBlock block) {
    for (int i = 0; i < block.ends.length; i++) {
      write(block, i);
    }
  }

  /** Appends a field to one row of a block. */
  final void write(RowBlock block, int index) {
    CopyBuffer out = block.out;
    out.truncate(block.ends[index]);
    if (isNull(block.first + index)) {
      out.addInt(-1);
    } else {
      write(block.first + index, out);
    }
    block.ends[index] = out.size();
  }

  /** An encoder of values that all have one width. */
  abstract static class Fixed extends FieldEncoder {
    final long data;

    Fixed(FieldVector vector) {
      super(vector);
      data = vector.getDataBufferAddress();
    }

    /** That of an interval, the widest of these. */
    @Override
    long mostBytes() {
      return 20;
    }
  }

  /** An encoder of short values, which stores them straight into room that was made for it. */
  abstract static class Direct extends Fixed {
    private final int mostBytes;

    Direct(FieldVector vector, int mostBytes) {
      super(vector);
      this.mostBytes = mostBytes;
    }

    /**
     * Stores a field, also a NULL, and returns its length. It may spoil {@link RowBlock#SLACK}
     * bytes after the longest field.
     */
    abstract int put(int row, long to);

    @Override
    final long mostBytes() {
      return mostBytes;
    }

    @Override
    final void write(int row, CopyBuffer out) {
      int start = out.reserve(mostBytes + RowBlock.SLACK);
      out.truncate(start + put(row, out.address(start)));
    }
  }

  /** An encoder of text or blobs. */
  abstract static class Variable extends FieldEncoder {
    private final long offsets;
    private final long data;
    private final int count;

    Variable(FieldVector vector) {
      super(vector);
      count = vector.getValueCount();
      offsets = vector.getOffsetBufferAddress();
      data = vector.getDataBufferAddress();
    }

    /** No binary form is more than a header longer than its text. */
    @Override
    long mostBytes() {
      return longest() + 16L;
    }

    final int longest() {
      int longest = 0;
      for (int row = 0; row < count; row++) {
        longest = Math.max(longest, length(row));
      }
      return longest;
    }

    final long address(int row) {
      return data + MemoryUtil.getInt(offsets + 4L * row);
    }

    final int length(int row) {
      return MemoryUtil.getInt(offsets + 4L * row + 4) - MemoryUtil.getInt(offsets + 4L * row);
    }

    final String text(int row) {
      byte[] bytes = new byte[length(row)];
      MemoryUtil.copyFromMemory(address(row), bytes, 0, bytes.length);
      return new String(bytes, UTF_8);
    }
  }
}
