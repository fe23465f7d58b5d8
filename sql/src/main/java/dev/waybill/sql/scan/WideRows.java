package dev.waybill.sql.scan;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.SqlScan;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/**
 * Refuses rows that are too wide for a table of DuckDB's, which holds 2,048 of them in memory at a
 * time. DuckDB itself would first spill a whole row group of them, and only then fail.
 */
public final class WideRows implements BatchReader {
  private static final int VECTOR_ROWS = 2048;

  /** What a load may take besides {@code --memory}. */
  private static final long BEYOND_MEMORY = 512 << 20;

  /** Reading a long run of rows takes as much memory as DuckDB does for this many more. */
  private static final int READING_ROWS = 6;

  private final BatchReader batches;
  private final LoadContext context;
  private long rows;
  private long bytes;

  public WideRows(BatchReader batches, LoadContext context) {
    this.batches = batches;
    this.context = context;
  }

  /** The same for an open scan, as far as it can tell before it is read. */
  public static void refuse(SqlScan scan, LoadContext context) {
    long all = scan.rowCount().orElse(0);
    long held = Math.min(all, VECTOR_ROWS);
    // Packed rows weigh less than they are, and the widest part is wider than the average.
    if (all > 0 && scan.storedBytes() / all * held > limit(context)) {
      require(held, Math.min(scan.storedBytes() / all, scan.rowBytes().orElse(0)) * held, context);
    }
  }

  @Override
  public @Nullable Batch next() {
    Batch batch = batches.next();
    if (batch == null) {
      return null;
    }
    if (rows + batch.rowCount() > VECTOR_ROWS) {
      rows = 0;
      bytes = 0;
    }
    if (batch.rowCount() <= VECTOR_ROWS) {
      rows += batch.rowCount();
      bytes += batch.vectors().stream().mapToLong(FieldVector::getBufferSize).sum();
    }
    try {
      require(rows, bytes, context);
    } catch (LoadException e) {
      batch.close();
      throw e;
    }
    return batch;
  }

  private static long limit(LoadContext context) {
    return Math.min(DuckDb.memoryLimit(context), shareOfAllMemory(context));
  }

  /** DuckDB copies such rows about three times to compress them, outside its own limit. */
  private static long shareOfAllMemory(LoadContext context) {
    return (context.memory() + BEYOND_MEMORY) / 4;
  }

  private static void require(long rows, long bytes, LoadContext context) {
    long reading = rows == 0 ? 0 : bytes / rows * Math.min(2 * (rows - 1), READING_ROWS);
    if (bytes > limit(context) || bytes + reading > shareOfAllMemory(context)) {
      throw new LoadException(
          ErrorCode.OUT_OF_MEMORY,
          "not enough memory for rows of about %s KB, as a DuckDB table holds 2,048 at a time; raise --memory to at least four times their size, or load them into Parquet"
              .formatted(bytes / rows / 1024));
    }
  }

  @Override
  public void close() {
    batches.close();
  }
}
