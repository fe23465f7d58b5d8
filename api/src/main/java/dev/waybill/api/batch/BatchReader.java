package dev.waybill.api.batch;

import org.jspecify.annotations.Nullable;

/** A stream of batches. Not thread-safe, unless its maker says so. */
public interface BatchReader extends AutoCloseable {
  /** Returns the next batch, which the caller then owns, or null at the end. It may be empty. */
  @Nullable Batch next();

  /** Frees what was not handed out. Batches that were stay valid. */
  @Override
  void close();
}
