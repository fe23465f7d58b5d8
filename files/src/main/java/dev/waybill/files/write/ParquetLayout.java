package dev.waybill.files.write;

import dev.waybill.files.table.TableField;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * How a query's rows are divided into Parquet files, and what those say of them.
 *
 * @param fields the query's columns with their ids; empty for files without ids and statistics
 * @param keys SQL over the columns; rows that differ in one go to different files
 * @param omitted the columns that only the keys need, and the files do not hold
 * @param footer entries for each file's footer
 */
public record ParquetLayout(
    List<TableField> fields, List<String> keys, List<String> omitted, Map<String, String> footer)
    implements Serializable {
  /** Files that hold every column with its id, as a lake's do. */
  public static ParquetLayout of(List<TableField> fields, List<String> keys) {
    return new ParquetLayout(
        fields, keys.stream().map("CAST(%s AS VARCHAR)"::formatted).toList(), List.of(), Map.of());
  }
}
