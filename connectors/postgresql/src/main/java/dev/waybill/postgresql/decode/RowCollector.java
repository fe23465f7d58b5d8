package dev.waybill.postgresql.decode;

import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.RowEncoding;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;

/** Turns rows into batches of a {@link RowEncoding}, without looking into them. */
public final class RowCollector implements AutoCloseable {
  private final RowEncoding encoding;
  private final BufferAllocator allocator;
  private final TextDecoders.Plain rows;
  private final Fields whole = new Fields();

  public RowCollector(RowEncoding encoding, BufferAllocator allocator) {
    this.encoding = encoding;
    this.allocator = allocator;
    this.rows = new TextDecoders.Plain(0, allocator);
  }

  public void add(CopyRows source) {
    whole.reset(source.bytes(), source.count());
    for (int row = 0; row < whole.count; row++) {
      whole.starts[row] = source.start(row);
      whole.lengths[row] = source.start(row + 1) - source.start(row);
    }
    rows.add(whole);
  }

  public long bytes() {
    return rows.filled();
  }

  /** Hands over the rows so far. */
  public Batch take() {
    int count = rows.count;
    FieldVector vector = encoding.field().createVector(allocator);
    rows.moveTo(vector);
    return Batch.of(count, List.of(vector));
  }

  @Override
  public void close() {
    rows.close();
  }
}
