package dev.waybill.api.legacy;

import java.util.List;

/** Where one table's rows wait for the commit. Connectors implement {@link BatchStage}. */
public interface OldStage {
  /** What {@link #rowsRemoved} returns for old rows that cannot be read, or only at great cost. */
  long UNKNOWN = -1;

  /**
   * Ends the writing.
   *
   * @return the number of staged rows by the target's own count, not the receipts'
   */
  long seal(List<OldReceipt> receipts);

  /**
   * Evaluates a condition, in the target's dialect, over the sealed rows alone: {@code SELECT
   * condition FROM rows}. True if no result is false or NULL, so it may aggregate or test each row.
   */
  boolean holds(String condition);

  /**
   * How many old rows the commit removes. Asked only in a replace of an existing table, after all
   * new rows are in place.
   */
  default long rowsRemoved() {
    return 0;
  }
}
