package dev.waybill.api.target;

import dev.waybill.api.batch.BatchReader;

/** A stage that takes its rows as Arrow batches. */
public interface BatchStage extends Stage {
  /** How many calls of {@link #write} may run at once. */
  int maxWriters();

  /**
   * Writes batches until the reader ends. Their vectors are the plan's columns in the delivered
   * types. Several writers share one thread-safe reader, which the engine closes; if one writer
   * fails, the reader throws for the others.
   *
   * @param writer this call's number, from 0
   */
  Receipt write(int writer, BatchReader batches, WriteAccount account);
}
