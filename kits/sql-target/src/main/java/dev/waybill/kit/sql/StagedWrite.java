package dev.waybill.kit.sql;

import dev.waybill.api.target.WriteResult;

/** A kind of write, from a filled stage into its table. */
interface StagedWrite {
  /** Refuses staged rows that the write cannot take. The table may still lack its new columns. */
  default void check() {}

  /** What {@link #run} would do. It changes nothing, and the table lacks its new columns. */
  WriteResult forecast();

  /** Changes the table, within the load's transaction. */
  WriteResult run();
}
