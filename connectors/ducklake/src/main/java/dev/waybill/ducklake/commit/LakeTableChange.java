package dev.waybill.ducklake.commit;

import dev.waybill.ducklake.metadata.LakeTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one commit does to one table. */
public final class LakeTableChange {
  private final LakeTable table;
  private final @Nullable LakeTable before;
  private final List<NewFile> added = new ArrayList<>();
  private final List<Long> removedFiles = new ArrayList<>();
  private final Map<Long, NewFile> deleteFiles = new LinkedHashMap<>();
  private final Map<String, List<Long>> removedInlinedRows = new LinkedHashMap<>();
  private @Nullable Set<Long> onlyFilesKept;
  private boolean dependsOnRows;

  /**
   * @param table the table after the change
   * @param before null if there was none. If the other is new, this one is dropped
   */
  public LakeTableChange(LakeTable table, @Nullable LakeTable before) {
    this.table = table;
    this.before = before;
  }

  public LakeTable table() {
    return table;
  }

  public @Nullable LakeTable before() {
    return before;
  }

  public void addFile(NewFile file) {
    added.add(file);
  }

  /** Ends a data file and its delete file. */
  public void removeFile(long id) {
    removedFiles.add(id);
  }

  /** Gives a data file a delete file, in place of any that it has. */
  public void setDeleteFile(long dataFile, NewFile deletes) {
    deleteFiles.put(dataFile, deletes);
  }

  /** Ends rows that a table of the catalog holds. */
  public void removeInlinedRows(String catalogTable, List<Long> rowIds) {
    removedInlinedRows.put(catalogTable, rowIds);
  }

  /** Ends every stored row, but for those of the data files with these ids. */
  public void removeAllRowsBut(Set<Long> keptFiles) {
    onlyFilesKept = keptFiles;
  }

  /** Makes any other writer's change of the table's rows a conflict, even an append. */
  public void requireUnchangedRows() {
    dependsOnRows = true;
  }

  public List<NewFile> added() {
    return added;
  }

  List<Long> removedFiles() {
    return removedFiles;
  }

  Map<Long, NewFile> deleteFiles() {
    return deleteFiles;
  }

  Map<String, List<Long>> removedInlinedRows() {
    return removedInlinedRows;
  }

  boolean removesAllRows() {
    return onlyFilesKept != null && !table.isNew();
  }

  Set<Long> keptFiles() {
    return onlyFilesKept == null ? Set.of() : onlyFilesKept;
  }

  boolean dependsOnRows() {
    return dependsOnRows;
  }
}
