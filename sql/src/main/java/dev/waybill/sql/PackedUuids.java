package dev.waybill.sql;

import dev.waybill.api.batch.UuidText;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** UUIDs as their bytes: Arrow's own type for them, which spares DuckDB parsing their text. */
public final class PackedUuids {
  private static final FieldType TYPE =
      new FieldType(
          true,
          new ArrowType.FixedSizeBinary(UuidText.BYTES),
          null,
          Map.of("ARROW:extension:name", "arrow.uuid", "ARROW:extension:metadata", ""));

  private PackedUuids() {}

  public static Field field(String name) {
    return new Field(name, TYPE, null);
  }

  /** A new vector with the first values of one that is in the batch layout. */
  public static FieldVector of(FieldVector texts, int count, BufferAllocator allocator) {
    try (ArrowBuf bytes = allocator.buffer((long) UuidText.BYTES * count)) {
      pack(texts, count, bytes.memoryAddress());
      FieldVector packed = field(texts.getName()).createVector(allocator);
      packed.loadFieldBuffers(
          new ArrowFieldNode(count, texts.getNullCount()),
          List.of(texts.getValidityBuffer(), bytes));
      return packed;
    }
  }

  private static void pack(FieldVector texts, int count, long bytes) {
    long validity = texts.getValidityBufferAddress();
    long offsets = texts.getOffsetBufferAddress();
    long data = texts.getDataBufferAddress();
    for (int row = 0; row < count; row++) {
      if ((MemoryUtil.getByte(validity + (row >> 3)) >> (row & 7) & 1) != 0) {
        int start = MemoryUtil.getInt(offsets + 4L * row);
        if (MemoryUtil.getInt(offsets + 4L * row + 4) - start != UuidText.LENGTH) {
          throw new IllegalStateException("a UUID is not in its batch layout");
        }
        UuidText.pack(data + start, bytes + (long) UuidText.BYTES * row);
      }
    }
  }
}
