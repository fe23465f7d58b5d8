package dev.waybill.files.source.listing;

import dev.waybill.api.concurrent.Threads;
import dev.waybill.files.io.StoredFile;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * A file and how it was found.
 *
 * @param givenFolders how many of its {@link #folders} the user wrote out
 * @param named whether the user named this very file, and not a folder, pattern or archive
 */
public record ListedFile(StoredFile file, int givenFolders, boolean named) {
  private static final int REQUESTS_AT_ONCE = 16;

  public static ListedFile named(StoredFile file) {
    return new ListedFile(file, Integer.MAX_VALUE, true);
  }

  /** The folders in its name, from the outermost. */
  public List<String> folders() {
    List<String> steps = List.of(file.name().split("/", -1));
    return steps.subList(0, steps.size() - 1);
  }

  /** Fetches the first bytes of the remote ones among these files. */
  public static void prefetch(List<ListedFile> files) {
    forEach(files, StoredFile::prefetch);
  }

  /** Throws if any of these files has changed. */
  public static void verifyUnchanged(List<ListedFile> files) {
    forEach(files, StoredFile::verifyUnchanged);
  }

  private static void forEach(List<ListedFile> files, Consumer<StoredFile> look) {
    Map<Boolean, List<StoredFile>> byRemote =
        files.stream()
            .map(ListedFile::file)
            .collect(Collectors.partitioningBy(StoredFile::isRemote));
    byRemote.getOrDefault(false, List.of()).forEach(look);
    Threads.forEach("request", byRemote.getOrDefault(true, List.of()), REQUESTS_AT_ONCE, look);
  }
}
