package dev.waybill.kit.sql.dialect;

import dev.waybill.api.MergeCounts;
import java.util.List;

/**
 * One merge as SQL, for {@link MergeDialect#tunedWrite}. Its fragments take care of absent values
 * and of rows that are older than the stored ones.
 */
public interface MergeSql {
  /**
   * How some of the staged rows find their stored rows. Each staged row but a delete belongs to
   * exactly one.
   *
   * @param rows a condition on the staged row
   * @param sameKey a condition on both rows
   */
  record KeyMatch(String rows, String sameKey) {}

  /** The stage, for SQL. */
  String stage();

  /** Without the deletes. */
  long stagedRows();

  /** Just one if {@link MergeDialect#equalMatchesNulls}. */
  List<KeyMatch> matches();

  /** The columns that an update sets, unquoted. */
  List<String> updatedColumns();

  /** The same merge, if it compared and set only these of the {@link #updatedColumns}. */
  MergeSql only(List<String> columns);

  /** A condition that a staged row changes the stored row which it matches. */
  String changes();

  /** The value that a column of a changed row gets. */
  String newValue(String column);

  /** The statement that updates the changed rows of one match. */
  String update(KeyMatch match);

  /** The plan's columns, quoted, with commas between them. */
  String columns();

  /** A query for the {@link #columns} of the staged rows whose keys are new. */
  String newRows();

  /** What the merge would do with the staged rows. It changes nothing. */
  MergeCounts count();

  /** Counts, updates and inserts by plain statements. */
  MergeCounts write();
}
