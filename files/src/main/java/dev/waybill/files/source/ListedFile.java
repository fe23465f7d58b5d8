package dev.waybill.files.source;

import java.util.List;

/**
 * A file and how it was found.
 *
 * @param givenFolders how many of its {@link #folders} the user wrote out
 * @param named whether the user named this very file, and not a folder, pattern or archive
 */
record ListedFile(StoredFile file, int givenFolders, boolean named) {
  static ListedFile named(StoredFile file) {
    return new ListedFile(file, Integer.MAX_VALUE, true);
  }

  /** The folders in its name, from the outermost. */
  List<String> folders() {
    List<String> steps = List.of(file.name().split("/", -1));
    return steps.subList(0, steps.size() - 1);
  }
}
