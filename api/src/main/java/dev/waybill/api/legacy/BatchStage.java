package dev.waybill.api.legacy;

import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.target.WriteAccount;

/** A stage that takes its rows as Arrow batches. */
public interface BatchStage extends OldStage {
  /** How many calls of {@link #write} may run at once. */
  int maxWriters();

  /**
   * Writes batches until the reader ends. Their vectors are the plan's columns in the delivered
   * types. Several writers share one thread-safe reader, which the engine closes; if one writer
   * fails, the reader throws for the others.
   *
   * @param writer this call's number, from 0
   */
  OldReceipt write(int writer, BatchReader batches, WriteAccount account);
}
