package dev.waybill.files.io;

import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.api.storage.StoreUrl;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Lists, reads, writes and deletes files, wherever they are. A path is text with slashes: a local
 * path, or a store's URL without settings (see {@link FilePaths}). Folders need not be made.
 *
 * <p>Thread-safe. Failures are thrown as {@link LoadException}. It needs no closing: connections
 * last until the load ends. {@link ResolvingFileIo} serves any path.
 */
public interface FileIo {
  /**
   * What is directly in a folder, by name.
   *
   * @param folders their paths, each ending in a slash
   */
  record Children(List<StoredFile> files, List<String> folders) {}

  /** How a cluster's task gets a {@code FileIo}. The buckets' URLs may hold secrets. */
  record Portable(List<StoreUrl> buckets) implements Serializable {
    public ResolvingFileIo open(LoadContext context) {
      return ResolvingFileIo.of(buckets, context);
    }
  }

  /** The current version of a file, of which nothing is read yet; null if there is no file. */
  @Nullable StoredFile stat(String path);

  /** The files in a folder at any depth, by name; none if it is missing. Follows no link in it. */
  List<StoredFile> list(String folder);

  /** As {@link #list}, without entering folders. */
  Children children(String folder);

  /**
   * Moves a finished local file to a path, durably, replacing any file there. Readers see the old
   * file or all of the new one. On a disk it gets the permissions of the table's other files.
   */
  void put(Path file, String path);

  /** As {@link #put} for each file, several at a time. A failure may leave some in place. */
  void putAll(Map<Path, String> files);

  /** Removes a file if it is there, even after a cancellation. */
  void delete(String path);

  /** As {@link #delete} for each path, several at a time. */
  default void deleteAll(List<String> paths) {
    Threads.forEach("delete", paths, 8, this::delete);
  }

  /** The same files, for committing or cleaning up, which go on after a cancellation. */
  FileIo uncancellable();

  /** For a task that is to reach these paths, and the buckets that have been used here. */
  Portable portable(Collection<String> paths);
}
