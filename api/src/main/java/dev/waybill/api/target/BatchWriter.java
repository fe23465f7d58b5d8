package dev.waybill.api.target;

import dev.waybill.api.batch.BatchReader;

/** A writer that takes its rows as Arrow batches. */
public interface BatchWriter extends SplitWriter {
  /**
   * Writes batches until the reader ends. Their vectors are the plan's staged columns in the
   * delivered types. Several writers may share one thread-safe reader, which the engine closes; if
   * one of them fails, the reader throws for the others.
   *
   * @return the rows that it sent, less those that it refused or reported as skipped
   */
  long write(BatchReader batches, WriteAccount account);
}
