package dev.waybill.folder;

import dev.waybill.api.TableName;
import dev.waybill.api.legacy.OldTransaction;
import dev.waybill.api.legacy.SharedStage;
import dev.waybill.api.source.Scan;
import dev.waybill.api.target.TablePlan;
import java.util.List;

/** A load into a folder, on this machine or in a store. */
interface FolderLoad extends OldTransaction {
  /**
   * A sealed table.
   *
   * @param files the paths or URLs that its files have after the commit
   * @param query reads them there
   * @param rows reads them before the commit
   */
  record Written(StoredTable table, List<String> files, String query, Scan rows, long rowCount) {}

  Written written(TableName name);

  /** As {@link #stage}, for the tasks of a cluster. */
  SharedStage share(TablePlan plan);
}
