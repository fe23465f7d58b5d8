package dev.waybill.kit.file.table;

import dev.waybill.api.target.TablePlan;

/**
 * A table as it will be after the load: created, or with the request's column changes. Making one
 * writes nothing. The kit hands it back to the connector when the table is staged.
 */
public interface TableDesign {
  TablePlan plan();

  /** Whether rows go to different files by their values, which takes more memory. */
  boolean isPartitioned();
}
