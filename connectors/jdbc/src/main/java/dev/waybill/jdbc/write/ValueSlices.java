package dev.waybill.jdbc.write;

import dev.waybill.api.batch.Batch;
import dev.waybill.api.concurrent.SharedTask;
import dev.waybill.jdbc.type.JavaValues;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.IntFunction;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BitVectorHelper;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of a batch as the objects that a driver takes, a slice at a time. Workers make the next
 * slices meanwhile, which leaves a connection's thread to the database. The batch must stay open
 * until this is closed.
 */
final class ValueSlices implements AutoCloseable {
  private static final int SLICES_AHEAD = 4;

  private final Batch batch;
  private final int[] rows;
  private final int rowsPerSlice;
  private final JdbcTable load;
  private final List<JavaValues.Factory> values;
  private final Executor workers;
  private final Deque<SharedTask<@Nullable Object[]>> ahead = new ArrayDeque<>();
  private int planned;

  ValueSlices(
      Batch batch,
      int[] rows,
      int rowsPerSlice,
      JdbcTable load,
      List<JavaValues.Factory> values,
      Executor workers) {
    this.batch = batch;
    this.rows = rows;
    this.rowsPerSlice = rowsPerSlice;
    this.load = load;
    this.values = values;
    this.workers = workers;
  }

  /** The next slice's values, row after row, with null for NULL; null at the end. */
  @Nullable Object @Nullable [] next() {
    while (planned < rows.length && ahead.size() < SLICES_AHEAD) {
      int start = planned;
      int count = Math.min(rows.length - start, rowsPerSlice);
      planned += count;
      SharedTask<@Nullable Object[]> slice = new SharedTask<>(() -> make(start, count));
      ahead.add(slice);
      if (ahead.size() > 1) {
        workers.execute(slice);
      }
    }
    SharedTask<@Nullable Object[]> first = ahead.poll();
    return first == null ? null : first.result();
  }

  @Override
  public void close() {
    ahead.forEach(SharedTask::abandon);
  }

  private @Nullable Object[] make(int start, int count) {
    int columns = batch.vectors().size();
    @Nullable Object[] slice = new Object[count * columns];
    for (int column = 0; column < columns; column++) {
      fill(slice, start, column, columns);
    }
    return slice;
  }

  private void fill(@Nullable Object[] slice, int start, int column, int columns) {
    FieldVector vector = batch.vectors().get(column);
    IntFunction<Object> value = values.get(column).of(vector, load.delivered(column));
    ArrowBuf validity = vector.getValidityBuffer();
    for (int i = 0; i < slice.length / columns; i++) {
      int row = rows[start + i];
      if (BitVectorHelper.get(validity, row) != 0) {
        slice[i * columns + column] = value.apply(row);
      }
    }
  }
}
