package dev.waybill.files.table;

import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.source.Origins;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.SqlScan;

/** Reads a table's rows together with where each is stored, which a write needs to delete them. */
public final class LocatedRows {
  /**
   * A BIGINT: the index of the row's file among {@link ParquetTable#files}. The {@link
   * ParquetTable#inlined} rows continue that numbering.
   */
  public static final String FILE = "_waybill_file";

  /** A BIGINT: the row's position in its file, counted from 0, or the id of an inlined row. */
  public static final String POSITION = "_waybill_position";

  private LocatedRows() {}

  /**
   * Selects the table's fields, then {@link #FILE} and {@link #POSITION}, of the rows that are not
   * deleted. Remote files are downloaded first.
   *
   * @param closer takes what must stay open while the query runs
   */
  public static String open(
      ParquetTable table, TableStore store, DuckDb connection, Closer closer) {
    return "SELECT * EXCLUDE (%1$s), %1$s >> %2$s AS %3$s, (%1$s & %4$s) - 1 AS %5$s FROM (%6$s)"
        .formatted(
            SqlScan.ORIGIN,
            Origins.NUMBER_BITS,
            FILE,
            (1L << Origins.NUMBER_BITS) - 1,
            POSITION,
            new WholeFileScan(table, store, connection).rows(connection, closer));
  }
}
