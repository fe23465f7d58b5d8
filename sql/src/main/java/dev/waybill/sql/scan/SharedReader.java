package dev.waybill.sql.scan;

import dev.waybill.api.Cancellation;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.concurrent.FirstFailure;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Lets several writers take batches from one reader, and ends it for all when anything fails. */
public final class SharedReader implements BatchReader {
  private final BatchReader reader;
  private final LongConsumer counter;
  private final Cancellation cancellation;
  private final FirstFailure failure;
  private boolean ended;

  /**
   * @param counter told of the rows that pass
   * @param failure the load's, so that the reader's own is reported whatever a writer makes of it
   */
  public SharedReader(
      BatchReader reader, LongConsumer counter, Cancellation cancellation, FirstFailure failure) {
    this.reader = reader;
    this.counter = counter;
    this.cancellation = cancellation;
    this.failure = failure;
  }

  @Override
  public synchronized @Nullable Batch next() {
    failure.rethrow();
    try {
      cancellation.throwIfCancelled();
      Batch batch = ended ? null : reader.next();
      if (batch == null) {
        ended = true;
      } else {
        counter.accept(batch.rowCount());
      }
      return batch;
    } catch (RuntimeException | Error e) {
      failure.record(e);
      throw e;
    }
  }

  public synchronized boolean hasEnded() {
    return ended;
  }

  @Override
  public synchronized void close() {
    ended = true;
    reader.close();
  }
}
