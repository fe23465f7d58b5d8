package dev.waybill.iceberg.target;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.target.Stage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.ContentFileUtil;

/** Counts the rows that a replace removes, from a table's metadata alone. */
final class LiveRows {
  private LiveRows() {}

  /** {@link Stage#UNKNOWN} if only reading the files would tell which rows are deleted. */
  static long of(Table table) {
    Snapshot snapshot = table.currentSnapshot();
    if (snapshot == null) {
      return 0;
    }
    Map<String, String> summary = requireNonNullElse(snapshot.summary(), Map.of());
    String total = summary.get(SnapshotSummary.TOTAL_RECORDS_PROP);
    if (total != null && "0".equals(summary.get(SnapshotSummary.TOTAL_DELETE_FILES_PROP))) {
      return Long.parseLong(total);
    }
    long rows = 0;
    try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
      for (FileScanTask task : tasks) {
        rows += task.file().recordCount();
        for (DeleteFile deletes : task.deletes()) {
          if (task.deletes().size() > 1
              || deletes.content() != FileContent.POSITION_DELETES
              || !ContentFileUtil.isFileScoped(deletes)) {
            return Stage.UNKNOWN;
          }
          rows -= deletes.recordCount();
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return rows;
  }
}
