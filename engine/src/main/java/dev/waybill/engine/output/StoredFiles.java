package dev.waybill.engine.output;

import dev.waybill.api.Location;
import dev.waybill.api.TableName;
import dev.waybill.api.target.Target;
import org.jspecify.annotations.Nullable;

/** A target whose tables can be read again as a source of files. */
public interface StoredFiles extends Target {
  /** The file or folder that holds a table, or null if there is no such table. */
  @Nullable Location locate(TableName name);
}
