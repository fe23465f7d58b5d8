package dev.waybill.folder.table;

import dev.waybill.files.disk.FolderNames;
import dev.waybill.files.io.StoredFile;
import java.util.List;

/**
 * Shows a target's folders as their last commits left them, and changes nothing. A folder is an
 * absolute path or a URL without settings, ending in a slash.
 */
public interface FolderView {
  FolderListing list(String folder);

  /** The notes of a table's history alone. */
  List<StoredFile> notes(String folder);

  /** The names of what is directly in a folder. Those of folders end in a slash. */
  List<String> children(String folder);

  /** Whether one of the {@link #children} makes its folder a table's. */
  static boolean isOfTable(String child) {
    return child.endsWith("/") ? FolderNames.isPartition(child) : FolderNames.isData(child);
  }

  /** Whether one of the {@link #children} may be the folder of a table or a schema. */
  static boolean mayBeTable(String child) {
    return child.endsWith("/")
        && !isOfTable(child)
        && !child.startsWith(".")
        && !child.startsWith("_");
  }
}
