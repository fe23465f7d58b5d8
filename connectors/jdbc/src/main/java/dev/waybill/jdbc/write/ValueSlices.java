package dev.waybill.jdbc.write;

import dev.waybill.api.batch.Batch;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.jdbc.type.JavaValues;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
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
  private final Deque<Slice> ahead = new ArrayDeque<>();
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
      Slice slice = new Slice(planned, Math.min(rows.length - planned, rowsPerSlice));
      planned += slice.count;
      ahead.add(slice);
      if (ahead.size() > 1) {
        workers.execute(slice::make);
      }
    }
    Slice first = ahead.poll();
    if (first == null) {
      return null;
    }
    // Making it here is quicker than waiting for workers that are busy with the source.
    first.make();
    return Threads.await(first.made);
  }

  @Override
  public void close() {
    for (Slice slice : ahead) {
      if (slice.claimed.getAndSet(true)) {
        slice.made.handle((unused, failure) -> true).join();
      }
    }
  }

  /** It is made by the first thread that comes for it. */
  private final class Slice {
    final int start;
    final int count;
    final AtomicBoolean claimed = new AtomicBoolean();
    final CompletableFuture<@Nullable Object[]> made = new CompletableFuture<>();

    Slice(int start, int count) {
      this.start = start;
      this.count = count;
    }

    void make() {
      if (claimed.getAndSet(true)) {
        return;
      }
      try {
        int columns = batch.vectors().size();
        @Nullable Object[] slice = new Object[count * columns];
        for (int column = 0; column < columns; column++) {
          fill(slice, column, columns);
        }
        made.complete(slice);
      } catch (RuntimeException | Error e) {
        made.completeExceptionally(e);
      }
    }

    private void fill(@Nullable Object[] slice, int column, int columns) {
      FieldVector vector = batch.vectors().get(column);
      IntFunction<Object> value = values.get(column).of(vector, load.delivered(column));
      ArrowBuf validity = vector.getValidityBuffer();
      for (int i = 0; i < count; i++) {
        int row = rows[start + i];
        if (BitVectorHelper.get(validity, row) != 0) {
          slice[i * columns + column] = value.apply(row);
        }
      }
    }
  }
}
