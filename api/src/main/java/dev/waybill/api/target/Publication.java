package dev.waybill.api.target;

import dev.waybill.api.TableName;
import dev.waybill.api.source.Scan;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.api.type.Column;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One run's Parquet files of one table, and what they are to become.
 *
 * @param store the folder that holds the files, with its settings; null if it is on this machine
 * @param query DuckDB's SQL that reads exactly these files, by their paths or canonical URLs. For a
 *     table, files on this machine are not in their place yet
 * @param rows for a table: the same rows, as Waybill itself reads them
 */
public record Publication(
    TableName name,
    Kind kind,
    List<Column> columns,
    @Nullable String comment,
    @Nullable StoreUrl store,
    String query,
    Scan rows,
    long rowCount) {

  /** What files can become. */
  public enum Kind {
    VIEW,
    TABLE;

    /** The word for a message. */
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
