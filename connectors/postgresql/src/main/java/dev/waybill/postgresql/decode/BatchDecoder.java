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
  private final List<WireColumn> columns;
  private final BufferAllocator allocator;
  private final ColumnDecoder[] decoders;

  /** A NULL is short in a row, and as wide as any value in a vector. */
  private final int leastRowBytes;

  private int rows;
  private long bytes;
  private int unfitColumn;

  public BatchDecoder(List<WireColumn> columns, BufferAllocator allocator) {
    this.columns = columns;
    this.allocator = allocator;
    this.decoders = columns.stream().map(this::decoder).toArray(ColumnDecoder[]::new);
    this.leastRowBytes = Arrays.stream(decoders).mapToInt(ColumnDecoder::width).sum();
  }

  private ColumnDecoder decoder(WireColumn column) {
    return ColumnDecoder.of(column.column().type(), column, allocator);
  }

  /**
   * Adds a row.
   *
   * @throws UnfitValue if a value of it would change; nothing of the row is then kept
   */
  public void add(byte[] row) {
    int column = 0;
    try {
      for (int at = CopyFrames.FIRST_FIELD; column < decoders.length; column++) {
        at = decoders[column].add(row, at);
      }
    } catch (UnfitValue e) {
      unfitColumn = column;
      Arrays.stream(decoders).forEach(decoder -> decoder.truncate(rows));
      throw e;
    }
    rows++;
    bytes += Math.max(row.length, leastRowBytes);
  }

  /** The column of the last value that did not fit. */
  public Column unfitColumn() {
    return columns.get(unfitColumn).column();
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
      byte[] row, int index, Function<ValueText, String> spelling, UnaryOperator<String> unfit) {
    int at = CopyFrames.FIRST_FIELD;
    for (int i = 0; i < index; i++) {
      at = CopyFrames.nextField(row, at);
    }
    Column column = columns.get(index).column();
    try (ColumnDecoder decoder = decoder(columns.get(index));
        FieldVector vector = newVector(column)) {
      decoder.add(row, at);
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
