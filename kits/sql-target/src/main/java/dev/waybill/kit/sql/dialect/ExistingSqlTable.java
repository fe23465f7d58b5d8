package dev.waybill.kit.sql.dialect;

import dev.waybill.api.target.ColumnChange;
import java.util.List;

/** A table that was there before the load. */
public interface ExistingSqlTable extends SqlTable {
  /**
   * Changes columns. Where DDL commits, it is given one change at a time, must not use the load's
   * transaction, and comes before the transaction changes any table.
   */
  void alter(List<ColumnChange> changes);

  /** How the table compares and updates rows. Asked only for a {@link TableWork#lookupKey}. */
  MergeDialect mergeDialect();
}
