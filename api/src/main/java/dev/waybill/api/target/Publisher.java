package dev.waybill.api.target;

import dev.waybill.api.TableName;
import org.jspecify.annotations.Nullable;

/**
 * What {@code --publish} needs to know of a database that speaks DuckDB's SQL, and can make Parquet
 * files a view or a table. Its history remembers which files each run named.
 */
public interface Publisher {
  /** What has this name now; null if nothing does. */
  Publication.@Nullable Kind kindOf(TableName name);

  /** Tells this database from any other and from a copy of it. Holds no secret. */
  String identity();

  /** The rows of a table or view that is there; {@link Stage#UNKNOWN} if it cannot be read. */
  long rowsOf(TableName name);
}
