package dev.waybill.sql.scan;

import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Reads one batch ahead, to learn how wide the rows are. It does not close its reader. */
final class PeekingReader implements BatchReader {
  private final BatchReader reader;
  private @Nullable Batch first;

  PeekingReader(BatchReader reader) {
    this.reader = reader;
    first = reader.next();
  }

  /** The average size of the first rows. Ask before reading. */
  OptionalLong rowBytes() {
    return first == null
        ? OptionalLong.empty()
        : OptionalLong.of(first.bytes() / Math.max(1, first.rowCount()));
  }

  @Override
  public @Nullable Batch next() {
    Batch batch = first;
    first = null;
    return batch != null ? batch : reader.next();
  }

  @Override
  public void close() {
    if (first != null) {
      first.close();
    }
  }
}
