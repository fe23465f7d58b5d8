package dev.waybill.postgresql;

import static java.nio.charset.StandardCharsets.UTF_8;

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
    return validity != 0 && !bit(validity, row);
  }

  static boolean bit(long address, int index) {
    return (MemoryUtil.getByte(address + (index >> 3)) >> (index & 7) & 1) != 0;
  }

  /**
   * Writes a value that is not null.
   *
   * @throws ValueRefusal if it would not arrive unchanged; part of it may have been written
   */
  abstract void write(int row, CopyBuffer out);

  /** An encoder of values that all have one width. */
  abstract static class Fixed extends FieldEncoder {
    final long data;

    Fixed(FieldVector vector) {
      super(vector);
      data = vector.getDataBufferAddress();
    }
  }

  /** An encoder of text or blobs. */
  abstract static class Variable extends FieldEncoder {
    private final long offsets;
    private final long data;

    Variable(FieldVector vector) {
      super(vector);
      offsets = vector.getOffsetBufferAddress();
      data = vector.getDataBufferAddress();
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
