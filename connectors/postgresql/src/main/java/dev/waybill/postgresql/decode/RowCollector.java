package dev.waybill.postgresql.decode;

import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.RowEncoding;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;

/** Turns rows into batches of a {@link RowEncoding}, without looking into them. */
public final class RowCollector implements AutoCloseable {
  private final RowEncoding encoding;
  private final BufferAllocator allocator;
  private final GrowingBuffer offsets;
  private final GrowingBuffer data;
  private int count;

  public RowCollector(RowEncoding encoding, BufferAllocator allocator) {
    this.encoding = encoding;
    this.allocator = allocator;
    this.offsets = new GrowingBuffer(allocator);
    this.data = new GrowingBuffer(allocator);
  }

  public void add(CopyRows rows) {
    int shift = (int) data.size() - rows.start(0);
    long out = offsets.claim(4L * rows.count());
    for (int row = 0; row < rows.count(); row++) {
      MemoryUtil.putInt(out + 4L * row, rows.start(row) + shift);
    }
    data.append(rows.bytes(), rows.start(0), rows.size());
    count += rows.count();
  }

  public long bytes() {
    return data.size();
  }

  /** Hands over the rows so far. */
  public Batch take() {
    MemoryUtil.putInt(offsets.claim(Integer.BYTES), (int) data.size());
    FieldVector vector = encoding.field().createVector(allocator);
    vector.loadFieldBuffers(
        new ArrowFieldNode(count, 0),
        List.of(allocator.getEmpty(), offsets.contents(), data.contents()));
    Batch batch = Batch.of(count, List.of(vector));
    count = 0;
    close();
    return batch;
  }

  /** Lets go of the rows so far. */
  @Override
  public void close() {
    offsets.close();
    data.close();
  }
}
