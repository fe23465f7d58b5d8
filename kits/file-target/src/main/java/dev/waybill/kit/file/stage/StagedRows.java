package dev.waybill.kit.file.stage;

import dev.waybill.api.concurrent.Closer;
import dev.waybill.sql.DuckDb;

/** Rows that wait in files or in a temporary table. */
interface StagedRows {
  /**
   * A query of them that can run once.
   *
   * @param closer takes what must stay open while it runs
   */
  String open(DuckDb connection, Closer closer);
}
