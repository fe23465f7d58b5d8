package dev.waybill.files.format.union;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.waybill.api.LoadContext;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.jspecify.annotations.Nullable;

/** The column that tells which values a row lacks; see {@link ReadRequest#marksAbsent}. */
public final class AbsentMarks {
  public static final Column COLUMN = ReadRequest.ABSENT_MARKS;
  public static final char ABSENT = '1';
  public static final char PRESENT = '0';

  private AbsentMarks() {}

  /** The columns, followed by the marks. */
  public static List<Column> addTo(List<Column> columns) {
    return Stream.concat(columns.stream(), Stream.of(COLUMN)).toList();
  }

  /** The columns without the marks, if they end with them. */
  public static List<Column> removeFrom(List<Column> columns) {
    int last = columns.size() - 1;
    return last >= 0 && columns.get(last).equals(COLUMN) ? columns.subList(0, last) : columns;
  }

  /** The marks of a row, given which columns it has; null if it has all. */
  public static @Nullable String of(int columns, IntPredicate has) {
    StringBuilder marks = new StringBuilder(columns);
    for (int column = 0; column < columns; column++) {
      marks.append(has.test(column) ? PRESENT : ABSENT);
    }
    return marks.indexOf(String.valueOf(ABSENT)) < 0 ? null : marks.toString();
  }

  /** Takes over the reader of one file, and gives all its rows the same marks. */
  public static BatchReader addTo(BatchReader file, @Nullable String marks, LoadContext context) {
    return new BatchReader() {
      @Override
      public @Nullable Batch next() {
        Batch batch = file.next();
        return batch == null ? null : addTo(batch, marks, context);
      }

      @Override
      public void close() {
        file.close();
      }
    };
  }

  private static Batch addTo(Batch batch, @Nullable String marks, LoadContext context) {
    VarCharVector vector = new VarCharVector(COLUMN.name(), context.allocator());
    List<FieldVector> vectors = new ArrayList<>(batch.vectors());
    vectors.add(vector);
    Batch marked = new Batch(batch.rowCount(), vectors, batch.origins(), batch.rawTexts());
    try {
      byte[] bytes = marks == null ? new byte[0] : marks.getBytes(US_ASCII);
      vector.allocateNew((long) bytes.length * batch.rowCount() + 1, batch.rowCount() + 1);
      for (int row = 0; marks != null && row < batch.rowCount(); row++) {
        vector.set(row, bytes);
      }
      vector.setValueCount(batch.rowCount());
      return marked;
    } catch (RuntimeException | Error e) {
      marked.close();
      throw e;
    }
  }
}
