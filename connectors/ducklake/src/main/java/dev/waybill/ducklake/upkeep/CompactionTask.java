package dev.waybill.ducklake.upkeep;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.ducklake.commit.LakeTableChange;
import dev.waybill.ducklake.commit.PendingFiles;
import dev.waybill.ducklake.metadata.FileEntry;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.OpenLake;
import dev.waybill.kit.file.table.StagedFile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One step of compaction for one table, planned and ready to be written. */
interface CompactionTask {
  /** The size of each data and delete file that it takes the place of, by its path. */
  Map<String, Long> replaced();

  /** The rows and deletes that it takes out of the catalog. */
  default long flushedRows() {
    return 0;
  }

  /** Writes the files. */
  LakeTableChange write(OpenLake lake, PendingFiles pending);

  /** Those of data files, with their delete files. */
  static Map<String, Long> sizes(List<FileEntry> files) {
    Map<String, Long> sizes = new HashMap<>();
    for (FileEntry file : files) {
      sizes.put(file.path(), file.bytes());
      file.deleteFiles().forEach(deletes -> sizes.put(deletes.path(), deletes.bytes()));
    }
    return sizes;
  }

  static void requireCount(long expected, List<StagedFile> written, LakeTable table) {
    long rows = written.stream().mapToLong(StagedFile::rows).sum();
    if (rows != expected) {
      throw new LoadException(
          ErrorCode.COUNT_MISMATCH,
          "files of table %s have %s by the catalog, and gave %s, so they stay as they are; put damaged ones back from a backup"
              .formatted(table.name(), Texts.count(expected, "row"), rows));
    }
  }
}
