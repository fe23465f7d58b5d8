package dev.waybill.postgresql.source;

import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.Split;
import dev.waybill.postgresql.decode.CopyRows;
import org.jspecify.annotations.Nullable;

/** Cuts the rows of one split into batches. A subclass collects them, decoded or as they are. */
abstract class SplitBatches implements BatchReader {
  private final QueryRunner.RowStream stream;
  private final ReadAccount account;
  private final int enough;
  private long weightLeft;
  private boolean ended;

  SplitBatches(QueryRunner.RowStream stream, Split split, ReadAccount account, int fullBytes) {
    this.stream = stream;
    this.account = account;
    // Rows come many at a time, and a buffer that passes a power of two takes twice the memory.
    this.enough = Math.max(fullBytes / 2, fullBytes - 2 * CopyRows.FULL_BYTES);
    this.weightLeft = split.weight();
  }

  abstract void add(CopyRows rows);

  /** About the size of the rows so far. */
  abstract long bytes();

  /** Hands over the rows so far. */
  abstract Batch take();

  @Override
  public final @Nullable Batch next() {
    if (ended) {
      return null;
    }
    while (!ended && bytes() < enough) {
      CopyRows rows = stream.next();
      if (rows == null) {
        ended = true;
        // Another reader may be waiting for the connection.
        stream.close();
      } else {
        add(rows);
      }
    }
    long progress = ended ? weightLeft : Math.min(weightLeft, bytes());
    weightLeft -= progress;
    account.advance(progress);
    return take();
  }

  @Override
  public void close() {
    stream.close();
  }
}
