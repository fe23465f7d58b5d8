package dev.waybill.postgresql.decode;

import dev.waybill.api.type.DataType;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;

/**
 * Reads one dimension of an array as a list. An array is its count of dimensions, flags, its
 * elements' type, a length and a lower bound for each dimension, and then the elements.
 */
final class ArrayDecoder extends ColumnDecoder.Runs {
  private static final int HEADER_BYTES = 12;
  private static final int DIMENSION_BYTES = 8;

  private final DataType type;
  private final ColumnDecoder elements;
  private final int dimensions;

  private final Fields found = new Fields();

  ArrayDecoder(DataType type, ColumnDecoder elements, BufferAllocator allocator) {
    super(allocator);
    this.type = type;
    this.elements = elements;
    this.dimensions = elements instanceof ArrayDecoder inner ? inner.dimensions + 1 : 1;
  }

  /** Zero for an empty array. */
  static int dimensions(byte[] bytes, int at) {
    return BigEndian.intAt(bytes, at);
  }

  static int firstElement(byte[] bytes, int at) {
    return at + HEADER_BYTES + DIMENSION_BYTES * dimensions(bytes, at);
  }

  static boolean countsFromOne(byte[] bytes, int at) {
    for (int i = 0; i < dimensions(bytes, at); i++) {
      if (BigEndian.intAt(bytes, at + HEADER_BYTES + DIMENSION_BYTES * i + 4) != 1) {
        return false;
      }
    }
    return true;
  }

  @Override
  void write(Fields values) {
    // A NULL reads as an array of no dimensions.
    for (int i = 0; i < values.count; i++) {
      write(values.bytes, values.starts[i], values.starts[i] + values.lengths[i]);
    }
  }

  private void write(byte[] bytes, int at, int end) {
    int given = dimensions(bytes, at);
    if (given == 0) {
      startRun();
    } else if (given == dimensions && countsFromOne(bytes, at)) {
      requireRoom(bytes, at, end);
      fill(bytes, at + HEADER_BYTES, firstElement(bytes, at), end);
    } else {
      throw UnfitValue.unforeseen("the array's dimensions or bounds do not fit " + type);
    }
  }

  /** Each element takes a length word at least, and no dimension is empty. */
  private static void requireRoom(byte[] bytes, int at, int end) {
    int room = (end - firstElement(bytes, at)) / Integer.BYTES;
    for (int i = 0; i < dimensions(bytes, at); i++) {
      int length = BigEndian.intAt(bytes, at + HEADER_BYTES + DIMENSION_BYTES * i);
      if (length <= 0 || length > room) {
        throw CopyRows.malformed(null);
      }
      room /= length;
    }
  }

  /** Writes one list, and returns where the elements of the next start. */
  private int fill(byte[] bytes, int dimension, int first, int end) {
    startRun();
    int next = first;
    int length = BigEndian.intAt(bytes, dimension);
    if (elements instanceof ArrayDecoder inner) {
      for (int i = 0; i < length; i++) {
        next = inner.fill(bytes, dimension + DIMENSION_BYTES, next, end);
        inner.countPresent();
      }
      return next;
    }
    found.reset(bytes, length);
    for (int i = 0; i < length; i++) {
      found.cursors[i] = next;
      found.ends[i] = end;
      next = CopyRows.nextField(bytes, next);
    }
    found.advance();
    elements.add(found);
    return next;
  }

  @Override
  int filled() {
    return elements.count;
  }

  @Override
  void keepFirst(int filled) {
    elements.truncate(filled);
  }

  @Override
  List<GrowingBuffer> buffers() {
    return List.of(offsets);
  }

  @Override
  void moveTo(FieldVector vector) {
    super.moveTo(vector);
    elements.moveTo(vector.getChildrenFromFields().get(0));
  }

  @Override
  public void close() {
    super.close();
    elements.close();
  }
}
