package dev.waybill.kit.file.table;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.files.io.FileIo;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Where a cluster's tasks put one table's files, as the driver sees it. Each attempt uses names of
 * its own. The kit checks the files that receipts list, and removes all others.
 */
public interface TaskArea {
  /** What a task needs to put files there. It is plain data. */
  interface Access extends Serializable {
    /**
     * The placement of one attempt's files, which names a place for each.
     *
     * @param attempt digits that no other attempt has, and that sort as the splits do
     */
    Placement open(FileLayout layout, String attempt, LoadContext context);
  }

  Access access();

  /** As {@link Placement#io}. */
  FileIo io();

  /**
   * Keeps attempts that still run from adding files, where readers would see those.
   *
   * @param listed the files of the receipts
   * @return further placed files that the table must get, such as empty ones that take the names of
   *     late uploads
   */
  default List<StagedFile> closeToTasks(List<StagedFile> listed) {
    return List.of();
  }

  /** The size of every attempt's files, by their places. It works after a cancellation too. */
  Map<String, Long> list();

  void delete(List<String> places);

  /** Removes all files, when the load has certainly not been committed. */
  default void discard() {
    delete(List.copyOf(list().keySet()));
  }

  /** In a task: refuses a folder that the driver has made, unless this process can write to it. */
  static Path requireShared(String folder) {
    Path path = Path.of(folder);
    if (!Files.isDirectory(path) || !Files.isWritable(path)) {
      throw new LoadException(
          ErrorCode.TARGET_FAILED,
          "cannot write to %s; load into an object store, or into a folder that all machines reach by the same path and as the same user"
              .formatted(Texts.printable(folder)));
    }
    return path;
  }
}
