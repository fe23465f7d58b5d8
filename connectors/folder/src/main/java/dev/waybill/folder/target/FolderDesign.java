package dev.waybill.folder.target;

import dev.waybill.api.TableName;
import dev.waybill.api.target.TablePlan;
import dev.waybill.folder.table.HiveLayout;
import dev.waybill.kit.file.table.TableDesign;

/**
 * A table in a folder, as it will be after the load.
 *
 * @param needsFile whether it gets a file even without rows, as its columns are new or changed, or
 *     its old files may all go
 * @param evolves whether the load changes the columns of files that stay
 * @param rewritesRows whether the old files cannot stay as they are
 */
record FolderDesign(
    TablePlan plan, HiveLayout layout, boolean needsFile, boolean evolves, boolean rewritesRows)
    implements TableDesign {
  TableName name() {
    return plan.request().name();
  }

  @Override
  public boolean isPartitioned() {
    return !layout.table().partitionBy().isEmpty();
  }
}
