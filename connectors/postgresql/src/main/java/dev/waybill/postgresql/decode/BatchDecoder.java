package dev.waybill.postgresql.decode;

import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchLayout;
import dev.waybill.api.batch.ValueText;
import dev.waybill.api.type.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;

/** Turns rows into batches. One thread at a time. */
public final class BatchDecoder implements AutoCloseable {
  /** Is told of each row that is left out, with the first of its values that would change. */
  public interface Refusals {
    void refuse(CopyRows rows, int row, Column column, UnfitValue value);
  }

  private final List<WireColumn> columns;
  private final BufferAllocator allocator;
  private final ColumnDecoder[] decoders;
  private final Fields values = new Fields();

  /** A NULL is short in a row, and as wide as any value in a vector. */
  private final int leastRowBytes;

  private final int batchBytes;
  private boolean sized;
  private int rows;
  private long bytes;

  public BatchDecoder(List<WireColumn> columns, int batchBytes, BufferAllocator allocator) {
    this.batchBytes = batchBytes;
    this.columns = columns;
    this.allocator = allocator;
    this.decoders = columns.stream().map(this::decoder).toArray(ColumnDecoder[]::new);
    this.leastRowBytes = Arrays.stream(decoders).mapToInt(ColumnDecoder::width).sum();
  }

  private ColumnDecoder decoder(WireColumn column) {
    return ColumnDecoder.of(column.column().type(), column, allocator);
  }

  /** Adds rows, a column at a time. Nothing is kept of a row that is refused. */
  public void add(CopyRows source, Refusals refusals) {
    add(source, 0, source.count(), refusals);
    if (!sized && source.isFull()) {
      // More will follow, and growing by steps costs many allocations for each column.
      sized = true;
      int times = (int) (batchBytes / Math.max(bytes, source.size()));
      Arrays.stream(decoders)
          .forEach(each -> each.buffers().forEach(buffer -> buffer.expect(times)));
    }
  }

  private void add(CopyRows source, int from, int to, Refusals refusals) {
    values.reset(source, from, to);
    int column = 0;
    try {
      for (; column < decoders.length; column++) {
        values.advance();
        decoders[column].add(values);
      }
    } catch (UnfitValue e) {
      Arrays.stream(decoders).forEach(decoder -> decoder.truncate(rows));
      if (to - from == 1) {
        refusals.refuse(source, from, columns.get(column).column(), e);
      } else {
        // Only row by row are the bad ones found, and in their order.
        for (int row = from; row < to; row++) {
          add(source, row, row + 1, refusals);
        }
      }
      return;
    } catch (IndexOutOfBoundsException e) {
      throw CopyRows.malformed(e);
    }
    rows += to - from;
    bytes += Math.max(source.start(to) - source.start(from), (long) leastRowBytes * (to - from));
  }

  /** About the size of the rows so far. */
  public long bytes() {
    return bytes;
  }

  /** Hands over the rows so far. */
  public Batch take() {
    List<FieldVector> vectors = new ArrayList<>();
    try {
      for (int i = 0; i < decoders.length; i++) {
        vectors.add(newVector(columns.get(i).column()));
        decoders[i].moveTo(vectors.get(i));
      }
    } catch (RuntimeException e) {
      vectors.forEach(FieldVector::close);
      throw e;
    }
    Batch batch = Batch.of(rows, vectors);
    rows = 0;
    bytes = 0;
    return batch;
  }

  private FieldVector newVector(Column column) {
    return BatchLayout.field(column.name(), column.type()).createVector(allocator);
  }

  /**
   * Spells one value of a row, for a message.
   *
   * @param spelling given the value as row 0
   * @param unfit given the text that stands for a value that does not fit
   */
  public String spell(
      CopyRows source,
      int row,
      int index,
      Function<ValueText, String> spelling,
      UnaryOperator<String> unfit) {
    values.reset(source, row, row + 1);
    for (int i = 0; i <= index; i++) {
      values.advance();
    }
    Column column = columns.get(index).column();
    try (ColumnDecoder decoder = decoder(columns.get(index));
        FieldVector vector = newVector(column)) {
      decoder.add(values);
      decoder.moveTo(vector);
      return spelling.apply(ValueText.of(vector, column.type()));
    } catch (UnfitValue e) {
      return unfit.apply(column.type().kind().isNested() ? "?" : e.spelling());
    }
  }

  @Override
  public void close() {
    Arrays.stream(decoders).forEach(ColumnDecoder::close);
  }
}
