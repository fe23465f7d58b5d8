package dev.waybill.folder;

import dev.waybill.api.Location;
import dev.waybill.api.TableName;
import dev.waybill.api.legacy.OldTarget;
import org.jspecify.annotations.Nullable;

/** A target whose tables can be read again as a source of files. */
public interface StoredFiles extends OldTarget {
  /** The file or folder that holds a table, or null if there is no such table. */
  @Nullable Location locate(TableName name);

  @Override
  default boolean isKnownOnlyByReading(TableName name) {
    return locate(name) != null;
  }
}
