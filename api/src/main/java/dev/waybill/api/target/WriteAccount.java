package dev.waybill.api.target;

import dev.waybill.api.LoadException;
import dev.waybill.api.batch.Batch;

/** Where a writer accounts for every row that it takes and does not stage. Thread-safe. */
public interface WriteAccount {
  /**
   * Reports a row that the target does not take; the engine adds its place and value. The batch
   * must still be open. Returns if the row was set aside, and the writer goes on without it.
   *
   * @param column the index of the column at fault, or -1 if it is unknown or there are several
   * @param reason what is wrong, to follow the value, and after a semicolon a remedy: {@code holds
   *     a NUL character, which PostgreSQL cannot store; remove it with --select}. With no column, a
   *     whole sentence
   * @throws LoadException if bad rows are not set aside, or there are too many
   */
  void reject(Batch batch, int row, int column, String reason);

  /** Counts rows that the target dropped on purpose, by a singular noun. */
  void skip(String kind, long rows);

  /** Adds a notice to the waybill; a repeated one stands once. */
  void notice(String notice);
}
