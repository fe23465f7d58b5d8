package dev.waybill.engine.stage;

import dev.waybill.api.target.StagedTable;

/** The splits of one table, and one of the three ways to collect their receipts. */
interface Splits {
  /** Seals the stage with all receipts, and checks its row count against them. */
  StagedTable seal();
}
