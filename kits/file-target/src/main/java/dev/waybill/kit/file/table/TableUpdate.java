package dev.waybill.kit.file.table;

import dev.waybill.api.Ability;
import dev.waybill.api.target.Stage;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.analysis.ColumnPredicate;
import java.util.List;

/**
 * One table's share of a commit. The kit turns each kind of write into calls of these methods, and
 * the connector notes them for its manifest. Creating the table and changing its columns follow
 * from its {@link TableDesign}.
 */
public interface TableUpdate {
  FileLayout layout();

  /** Where this process writes. */
  Placement placement();

  /** Makes room for the files of a cluster's tasks. Called at most once. */
  default TaskArea taskArea() {
    throw Ability.CLUSTER_WRITE.notDeclared();
  }

  /** Whether the table must get a file even if there are no rows, to hold its columns. */
  default boolean needsFile() {
    return false;
  }

  /**
   * Whether a column gets a type that the old files cannot be read in by every reader. The kit then
   * writes all stored rows anew.
   */
  default boolean rewritesRows() {
    return false;
  }

  /** Adds data files, which may be none. Those that are not placed, the commit must move. */
  void addFiles(List<StagedFile> files);

  /**
   * Removes all files that the existing table has.
   *
   * @return the rows that they hold, or {@link Stage#UNKNOWN}
   */
  long removeAllFiles();

  /**
   * Makes it a conflict if another writer has changed the table's rows, or created it, since it was
   * planned. Without this, loads may overtake each other.
   */
  void requireUnchangedRows();

  /**
   * As {@link #requireUnchangedRows}, for a write that is as right after another writer's change as
   * before it, provided that it reads the stored rows again.
   */
  default void followChangedRows() {
    requireUnchangedRows();
  }

  /** Whether it can ever be {@link #isOvertaken}. */
  default boolean mayStartOver() {
    return false;
  }

  /** Whether it is this table for which the commit's last reply was {@code Overtaken}. */
  default boolean isOvertaken() {
    return false;
  }

  /** Forgets all that was noted, so that the write is made again on the table as it now is. */
  default void startOver() {
    throw new IllegalStateException("the update was not overtaken");
  }

  /**
   * The rows of the existing table as it was planned, with the columns that it will have. If it
   * {@link #rewritesRows}, they may still have their old types.
   *
   * @param wanted files that cannot meet all of these may be left out
   */
  default StoredRows storedRows(List<ColumnPredicate> wanted, DuckDb connection) {
    throw Ability.MERGE.notDeclared();
  }
}
