package dev.waybill.api.batch;

import org.jspecify.annotations.Nullable;

/** A stream of batches. Not thread-safe, unless its maker says so. */
public interface BatchReader extends AutoCloseable {
  /** A reader of one batch, which it owns until it is read. */
  static BatchReader of(Batch batch) {
    return new BatchReader() {
      private @Nullable Batch unread = batch;

      @Override
      public @Nullable Batch next() {
        Batch next = unread;
        unread = null;
        return next;
      }

      @Override
      public void close() {
        if (next() != null) {
          batch.close();
        }
      }
    };
  }

  /** Returns the next batch, which the caller then owns, or null at the end. It may be empty. */
  @Nullable Batch next();

  /** Frees what was not handed out. Batches that were stay valid. */
  @Override
  void close();
}
