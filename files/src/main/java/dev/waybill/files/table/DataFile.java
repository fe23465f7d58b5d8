package dev.waybill.files.table;

import java.io.Serializable;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file of a table. It is plain data, and any of a table's files can be read without the
 * others.
 *
 * @param path a local path, or a URL without settings; neither is percent-encoded
 * @param rows how many it stores, deleted ones too; null if the table does not say
 * @param constants by the name of a column, its value in all rows, as text that DuckDB casts to its
 *     type, or null for NULL
 * @param deletedValues what the table's {@link ValueDeletes} need to know of this file
 */
public record DataFile(
    String path,
    long bytes,
    @Nullable Long rows,
    Map<String, @Nullable String> constants,
    @Nullable DeletedPositions deletedPositions,
    @Nullable Serializable deletedValues)
    implements Serializable {
  /** How many of its rows belong to the table, if that is known without reading anything. */
  OptionalLong liveRows() {
    OptionalLong deleted = deletedPositions == null ? OptionalLong.of(0) : deletedPositions.count();
    return rows == null || deleted.isEmpty() || deletedValues != null
        ? OptionalLong.empty()
        : OptionalLong.of(rows - deleted.getAsLong());
  }
}
