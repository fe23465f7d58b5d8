package dev.waybill.api.batch;

import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of a table: a vector per column, each in its {@link BatchLayout}. Whoever takes a batch
 * from a reader owns it, may hand it to another thread, and closes it.
 *
 * @param origins for each row, a number that its scan can turn into a place; null if it has none
 * @param rawTexts each row as its file has it; only when the load keeps raw text
 */
public record Batch(
    int rowCount,
    List<FieldVector> vectors,
    @Nullable BigIntVector origins,
    @Nullable VarCharVector rawTexts)
    implements AutoCloseable {
  public static Batch of(int rowCount, List<FieldVector> vectors) {
    return new Batch(rowCount, vectors, null, null);
  }

  /** The columns' vectors, followed by the origins and raw texts where there are any. */
  public List<FieldVector> allVectors() {
    List<FieldVector> all = new ArrayList<>(vectors);
    if (origins != null) {
      all.add(origins);
    }
    if (rawTexts != null) {
      all.add(rawTexts);
    }
    return all;
  }

  /** The bytes that the rows take. */
  public long bytes() {
    return allVectors().stream().mapToLong(FieldVector::getBufferSize).sum();
  }

  @Override
  public void close() {
    allVectors().forEach(FieldVector::close);
  }
}
