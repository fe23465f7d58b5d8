package dev.waybill.postgresql.decode;

import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;

/**
 * Collects one column's values, batch after batch. Each decoder takes many values in a small loop
 * of its own, which is quick to compile and makes no call that depends on the type.
 */
abstract class ColumnDecoder implements AutoCloseable {
  private static final int[] ONE_PRESENT = {1};

  private final GrowingBits present = new GrowingBits();
  private final GrowingBuffer validity;
  int count;

  ColumnDecoder(BufferAllocator allocator) {
    validity = new GrowingBuffer(allocator);
  }

  static ColumnDecoder of(DataType type, WireColumn column, BufferAllocator allocator) {
    if (type.kind() == TypeKind.LIST) {
      return new ArrayDecoder(type, of(type.element(), column, allocator), allocator);
    }
    if (column.encoding().isRaw()) {
      return new TextDecoders.Stored(column, allocator);
    }
    WireFormat wire = column.wire();
    return switch (wire) {
      case BOOLEAN -> new FixedDecoders.Booleans(allocator);
      case TWO_BYTES -> new FixedDecoders.TwoBytes(allocator);
      case FOUR_BYTES -> new FixedDecoders.FourBytes(allocator);
      case EIGHT_BYTES -> new FixedDecoders.EightBytes(allocator);
      case MONEY -> new FixedDecoders.Money(allocator);
      case DATE -> new FixedDecoders.Dates(allocator);
      case TIMESTAMP -> new FixedDecoders.Timestamps(allocator);
      case INTERVAL -> new FixedDecoders.Intervals(allocator);
      case BYTES -> new TextDecoders.Plain(0, allocator);
      case JSON -> new TextDecoders.Json(allocator);
      // The text follows a version number.
      case JSONB -> new TextDecoders.Plain(1, allocator);
      case UUID -> new TextDecoders.Uuids(allocator);
      case NUMERIC, NUMERIC_OF_ONE_SCALE ->
          type.kind() == TypeKind.DECIMAL
              ? new DecimalDecoder(type, wire == WireFormat.NUMERIC_OF_ONE_SCALE, allocator)
              : new TextDecoders.Numerics(allocator);
    };
  }

  /**
   * Adds values.
   *
   * @throws UnfitValue if one would change; the caller then has to {@link #truncate}
   */
  final void add(Fields values) {
    present.set(count, values.starts, values.count);
    write(values);
    count += values.count;
  }

  abstract void write(Fields values);

  /** Counts a value that is not NULL, and was written in another way. */
  final void countPresent() {
    present.set(count++, ONE_PRESENT, 1);
  }

  /** The buffers that follow the validity in the vector's layout. */
  abstract List<GrowingBuffer> buffers();

  /** The bytes that every value takes, even NULL. */
  abstract int width();

  /** Keeps only the first values. */
  void truncate(int values) {
    count = values;
  }

  /** Hands the values to an empty vector, and starts again. */
  void moveTo(FieldVector vector) {
    int nullCount = count - present.writeTo(validity, count);
    List<ArrowBuf> contents = new ArrayList<>(List.of(validity.contents()));
    buffers().forEach(buffer -> contents.add(buffer.contents()));
    vector.loadFieldBuffers(new ArrowFieldNode(count, nullCount), contents);
    count = 0;
    release();
  }

  private void release() {
    validity.close();
    buffers().forEach(GrowingBuffer::close);
  }

  @Override
  public void close() {
    release();
  }

  /** A decoder of values that all have one width. */
  abstract static class Fixed extends ColumnDecoder {
    final GrowingBuffer data;
    private final int width;

    Fixed(int width, BufferAllocator allocator) {
      super(allocator);
      this.data = new GrowingBuffer(allocator);
      this.width = width;
    }

    /** Adds room for values, and returns its address. */
    final long claim(Fields values) {
      return data.claim((long) width * values.count);
    }

    @Override
    final List<GrowingBuffer> buffers() {
      return List.of(data);
    }

    @Override
    final int width() {
      return width;
    }

    @Override
    void truncate(int values) {
      super.truncate(values);
      data.truncate((long) values * width);
    }
  }

  /** A decoder of values that are runs of something else: of bytes, or of elements. */
  abstract static class Runs extends ColumnDecoder {
    final GrowingBuffer offsets;

    Runs(BufferAllocator allocator) {
      super(allocator);
      offsets = new GrowingBuffer(allocator);
    }

    /** How much the runs so far hold. */
    abstract int filled();

    abstract void keepFirst(int filled);

    /** Marks where a value starts. */
    final void startRun() {
      MemoryUtil.putInt(offsets.claim(Integer.BYTES), filled());
    }

    @Override
    final int width() {
      return Integer.BYTES;
    }

    @Override
    final void truncate(int values) {
      super.truncate(values);
      long size = (long) values * Integer.BYTES;
      if (offsets.size() > size) {
        keepFirst(offsets.intAt(values));
        offsets.truncate(size);
      }
    }

    @Override
    void moveTo(FieldVector vector) {
      startRun();
      super.moveTo(vector);
    }
  }
}
