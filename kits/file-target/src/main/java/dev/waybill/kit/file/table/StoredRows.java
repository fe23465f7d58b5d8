package dev.waybill.kit.file.table;

import dev.waybill.files.table.ParquetTable;
import dev.waybill.files.table.TableStore;
import dev.waybill.sql.DuckDb;
import java.nio.file.Path;
import java.util.List;

/** Some of a table's files, from which a write reads and deletes rows. */
public interface StoredRows {
  /**
   * The files, with their deletes. A field that is none of the layout's columns, such as a row id,
   * is carried over to a row's new version.
   */
  ParquetTable table();

  TableStore store();

  /**
   * Writes new versions of stored rows, as {@link FileLayout#write} does.
   *
   * @param query has the layout's columns, and then the carried ones
   */
  List<StagedFile> rewrite(String query, Path path, DuckDb connection);

  /**
   * Whether the table takes {@link #deletePositions}. If not, the kit rewrites each file that loses
   * a row, and calls {@link #removeFiles}.
   */
  default boolean deletesByPosition() {
    return true;
  }

  /**
   * Deletes rows. Called at most once, with at least one row.
   *
   * @param positions the name of a temporary table with the BIGINT columns {@code file} and {@code
   *     pos}, as {@code LocatedRows} gives them, in the order of {@code file}
   */
  void deletePositions(String positions, DuckDb connection);

  /** Removes whole files, by their indexes in {@link #table}. */
  void removeFiles(List<Integer> indexes);
}
