package dev.waybill.ducklake.metadata;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A data file's entry in the catalog.
 *
 * @param begin the first snapshot that has any of its rows
 * @param end the first snapshot without it, if there is one
 * @param lastSnapshot for a file that spans snapshots, the last that added a row
 * @param partitioning the id of the one that it follows, if any
 * @param deleteFiles at most one, unless the first release wrote them
 * @param deletedInline the positions that the catalog itself marks as deleted, each with its
 *     snapshot
 */
public record FileEntry(
    long id,
    String path,
    long rows,
    long bytes,
    long begin,
    @Nullable Long end,
    @Nullable Long lastSnapshot,
    @Nullable Long firstRowId,
    @Nullable Long mapping,
    @Nullable Long partitioning,
    List<FileEntry.DeleteFile> deleteFiles,
    Map<Long, Long> deletedInline) {

  /** A file of deleted positions. It may hold some of later snapshots than its first. */
  public record DeleteFile(
      long id, String path, String format, long rows, long bytes, long begin, @Nullable Long end) {}

  public boolean hasDeletes() {
    return !deleteFiles.isEmpty() || !deletedInline.isEmpty();
  }

  public boolean hasRowsAfter(long snapshot) {
    return lastSnapshot != null && lastSnapshot > snapshot;
  }

  /** Whether every row of it is part of the snapshot. */
  public boolean isWholeAt(long snapshot) {
    return !hasDeletes() && !hasRowsAfter(snapshot);
  }

  /** Each repeats the positions of those that ended before it, so only these need be read. */
  public List<DeleteFile> deleteFilesAt(long snapshot) {
    return deleteFiles.stream().filter(file -> file.end == null || file.end > snapshot).toList();
  }

  /** By the catalog's counts. They hold for the latest snapshot, unless delete files overlap. */
  public long deletedRows() {
    return deletedInline.size() + deleteFiles.stream().mapToLong(DeleteFile::rows).max().orElse(0);
  }

  /** Whether all that is deleted of it stands in one delete file at most. */
  public boolean isFolded() {
    return deleteFiles.size() <= 1 && deletedInline.isEmpty();
  }

  public String folder() {
    return path.substring(0, path.lastIndexOf('/') + 1);
  }
}
