package dev.waybill.files.table;

import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.source.Origins;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.SqlScan;
import java.io.Serializable;
import java.util.List;
import java.util.function.UnaryOperator;

/** Removes rows by their values, as Iceberg's equality deletes do. */
public interface ValueDeletes extends Serializable {
  /** The columns to compare. Those that the table no longer has need names that it lacks. */
  List<TableField> fields();

  /**
   * Readies one connection, on which only temporary objects can be made.
   *
   * @param files those of the scan. A row's index among them is its {@link SqlScan#ORIGIN}, shifted
   *     right by {@link Origins#NUMBER_BITS}
   * @return turns a query that has the {@link #fields} and the origin into one with the same
   *     columns and without the deleted rows. It may be applied many times
   */
  UnaryOperator<String> open(
      List<DataFile> files, TableStore store, DuckDb connection, Closer closer);
}
