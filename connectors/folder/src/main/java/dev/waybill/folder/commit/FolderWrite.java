package dev.waybill.folder.commit;

import dev.waybill.folder.table.HiveLayout;
import dev.waybill.kit.file.commit.PendingCommit;
import dev.waybill.kit.file.table.Placement;
import dev.waybill.kit.file.table.TaskArea;
import java.util.List;

/** One load's files in a {@link Folder}, from their writing to their commit. */
public interface FolderWrite {
  /** As {@link PendingCommit#maxTables}. */
  default int maxTables() {
    return Integer.MAX_VALUE;
  }

  Placement placement(String table, HiveLayout layout);

  TaskArea taskArea(String table, HiveLayout layout);

  /** The paths or URLs that a table's new files have after the commit. */
  List<String> places(TableChange table);

  /**
   * Makes all changes, or none.
   *
   * @param check runs while no other load can commit, and throws to refuse this one
   */
  void commit(List<TableChange> tables, Runnable check);

  /** Removes what was not committed, unless the outcome is unknown. Never throws. */
  void close();
}
