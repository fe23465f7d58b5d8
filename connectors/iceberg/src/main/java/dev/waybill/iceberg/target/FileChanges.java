package dev.waybill.iceberg.target;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.DataFileSet;
import org.apache.iceberg.util.DeleteFileSet;

/** The files that a table's next snapshot adds and removes. */
final class FileChanges {
  final List<DataFile> addedFiles = new ArrayList<>();
  final List<DeleteFile> addedDeletes = new ArrayList<>();
  final DataFileSet removedFiles = DataFileSet.create();
  final DeleteFileSet removedDeletes = DeleteFileSet.create();

  /** The local files that must be moved first, with their locations. */
  final Map<Path, String> waiting = new LinkedHashMap<>();

  boolean removesAll;

  /**
   * Whether these hold only for the very files that the table had, and so not after a compaction.
   */
  boolean namesOldFiles() {
    return !addedDeletes.isEmpty() || !removedFiles.isEmpty();
  }

  /** The operation that makes these changes, yet to be committed to the draft. */
  SnapshotUpdate<?> toUpdate(Transaction draft) {
    if (!addedDeletes.isEmpty()) {
      RowDelta delta =
          draft.newRowDelta().validateFromSnapshot(draft.table().currentSnapshot().snapshotId());
      addedFiles.forEach(delta::addRows);
      addedDeletes.forEach(delta::addDeletes);
      removedFiles.forEach(delta::removeRows);
      removedDeletes.forEach(delta::removeDeletes);
      return delta;
    }
    if (removesAll || !removedFiles.isEmpty()) {
      OverwriteFiles overwrite =
          removesAll
              ? draft.newOverwrite().overwriteByRowFilter(Expressions.alwaysTrue())
              : draft.newOverwrite().deleteFiles(removedFiles, removedDeletes);
      addedFiles.forEach(overwrite::addFile);
      return overwrite;
    }
    AppendFiles append = draft.newAppend();
    addedFiles.forEach(append::appendFile);
    return append;
  }

  void remove(FileScanTask entry) {
    removedFiles.add(entry.file());
    removedDeletes.addAll(ownDeletes(entry));
  }

  /** The position deletes that concern no other data file. */
  static List<DeleteFile> ownDeletes(FileScanTask entry) {
    return entry.deletes().stream().filter(ContentFileUtil::isFileScoped).toList();
  }
}
