package dev.waybill.sql.scan;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.SqlScan;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/**
 * Measures the rows for a table of DuckDB's, which holds 2,048 of them in memory at a time. It
 * notes those that are too wide for DuckDB's log, and refuses those that are too wide for its
 * memory: DuckDB itself would first spill a whole row group of them, and only then fail.
 */
public final class WideRows implements BatchReader {
  private static final int VECTOR_ROWS = 2048;

  /** What is left of the 512 MB besides {@code --memory} once the JVM has its share. */
  private static final long BEYOND_MEMORY = 256 << 20;

  /** Reading takes this many times a row's size for each row after the first, up to a limit. */
  private static final int READING_COPIES = 8;

  private static final int MOST_READING_COPIES = 24;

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
    if (all > 0 && scan.storedBytes() / all * held > mostForLog(context)) {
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

  /** Whether the load has met rows that a commit must not write to DuckDB's log. */
  public static boolean exceedLog(LoadContext context) {
    return metTooWideForLog(context).get();
  }

  private static AtomicBoolean metTooWideForLog(LoadContext context) {
    return context.shared(WideRows.class, AtomicBoolean.class, AtomicBoolean::new);
  }

  /** The log takes up to three times the rows' size, outside DuckDB's own limit. */
  private static long mostForLog(LoadContext context) {
    return context.memory() / 16 + (32 << 20);
  }

  private static void require(long rows, long bytes, LoadContext context) {
    long reading =
        rows == 0 ? 0 : bytes / rows * Math.min(READING_COPIES * (rows - 1), MOST_READING_COPIES);
    if (bytes > DuckDb.memoryLimit(context) || bytes + reading > context.memory() + BEYOND_MEMORY) {
      long kilobytes = bytes / rows / 1024;
      throw new LoadException(
          ErrorCode.OUT_OF_MEMORY,
          "not enough memory for rows of about %s KB, as a DuckDB table holds up to 2,048 at a time; raise --memory (so many need %sMB), or load them into Parquet"
              .formatted(kilobytes, 2 * VECTOR_ROWS * kilobytes / 1024));
    }
    if (bytes > mostForLog(context)) {
      metTooWideForLog(context).set(true);
    }
  }

  @Override
  public void close() {
    batches.close();
  }
}
