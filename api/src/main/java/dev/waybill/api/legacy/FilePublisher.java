package dev.waybill.api.legacy;

import dev.waybill.api.TableName;
import dev.waybill.api.target.Publication;
import org.jspecify.annotations.Nullable;

/**
 * A target that speaks DuckDB's SQL, and can make Parquet files a view or a table: {@code
 * --publish}. Its history remembers which files each run named.
 */
public interface FilePublisher extends HistoryKeeper {
  /** What has this name now; null if nothing does. */
  Publication.@Nullable Kind kindOf(TableName name);

  /** Tells this database from any other and from a copy of it. Holds no secret. */
  String identity();

  /** The rows of a table or view that is there; {@link OldStage#UNKNOWN} if it cannot be read. */
  long rowsOf(TableName name);

  /**
   * Adds a view or a table, and its schema, to a transaction of this target. It takes the place of
   * one of the same name and kind. A table's rows are counted against {@link Publication#rowCount}.
   */
  void publish(OldTransaction transaction, Publication publication);
}
