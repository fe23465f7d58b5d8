package dev.waybill.engine.transfer;

import dev.waybill.api.LoadContext;
import dev.waybill.api.TableName;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.target.Shortcuts;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * How many of a table's rows DuckDB exports at once. That is fixed when its query starts, by the
 * first rows. If later ones are so much wider that a batch would not fit in memory, the load starts
 * again with fewer.
 */
final class ExportSize {
  /** Each writer may hold a batch. */
  private static final int SHARE_OF_MEMORY = 8;

  private static final long ALWAYS_FITS = 64 << 20;

  /** A few wide rows must not have all the narrow ones exported one by one. */
  private static final int LARGEST_STEP = 128;

  private final TableName table;
  private final LoadContext context;

  /** What earlier attempts have found. */
  private final AtomicLong mostRows;

  private volatile long rows;

  ExportSize(TableName table, LoadContext context) {
    this.table = table;
    this.context = context;
    mostRows =
        context.shared(
            List.of(ExportSize.class, table),
            AtomicLong.class,
            () -> new AtomicLong(Long.MAX_VALUE));
  }

  /** Decides the number, given what the first rows suggest. */
  long decide(long suggested) {
    rows = Math.min(mostRows.get(), suggested);
    return rows;
  }

  /** Measures the batches on their way into DuckDB. */
  BatchReader watching(BatchReader batches) {
    return new BatchReader() {
      private long heldRows;
      private long heldBytes;
      private long largest;

      @Override
      public @Nullable Batch next() {
        Batch batch = batches.next();
        if (batch == null) {
          return null;
        }
        heldRows += batch.rowCount();
        heldBytes += batch.bytes();
        // One huge record takes its room in a batch of any size.
        largest = Math.max(largest, batch.bytes());
        if (heldRows >= rows) {
          heldRows = 0;
          heldBytes = 0;
          largest = 0;
        } else if (heldBytes - largest
            > Math.max(ALWAYS_FITS, context.memory() / SHARE_OF_MEMORY)) {
          startAgainIfAllowed(batch);
        }
        return batch;
      }

      @Override
      public void close() {
        batches.close();
      }
    };
  }

  private void startAgainIfAllowed(Batch wide) {
    String shortcut = "exporting %s rows of %s at once".formatted(rows, table);
    if (Shortcuts.of(context).allow(shortcut)) {
      long fitting = ALWAYS_FITS / 2 * wide.rowCount() / Math.max(1, wide.bytes());
      mostRows.set(Math.max(1, Math.max(rows / LARGEST_STEP, Math.min(rows / 2, fitting))));
      wide.close();
      throw new Shortcuts.FailedException(shortcut, null);
    }
  }
}
