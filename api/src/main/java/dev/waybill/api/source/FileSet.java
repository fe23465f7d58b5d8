package dev.waybill.api.source;

import java.util.List;
import java.util.Map;
import java.util.Set;

/** A table made of files, which can be read in part. */
public interface FileSet extends SourceTable {
  /** For each file, a name that is the same from any working folder, and what changes with it. */
  Map<String, String> versions();

  /**
   * What stays the same when a file is moved or written again with the same bytes, unless its path
   * then gives other values. A local file is read for it.
   */
  String digest(String file);

  /** A file's name in messages. */
  String nameOf(String file);

  /** What {@code --with-filename} gives a file's rows: one name, or those in an archive. */
  List<String> filenamesOf(String file);

  /** The same table, of only those files, by the names of {@link #versions}. */
  SourceTable only(Set<String> files);
}
