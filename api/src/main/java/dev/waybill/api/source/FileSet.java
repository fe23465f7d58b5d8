package dev.waybill.api.source;

import java.util.Map;
import java.util.Set;

/** A table made of files, which can be read in part. */
public interface FileSet extends SourceTable {
  /** For each file, a name that is the same from any working folder, and what changes with it. */
  Map<String, String> versions();

  /** The same table, of only those files, by the names of {@link #versions}. */
  SourceTable only(Set<String> files);
}
