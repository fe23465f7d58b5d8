package dev.waybill.sql;

import dev.waybill.api.LoadException;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.Scan;
import dev.waybill.api.type.Column;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A scan that the embedded DuckDB can run, so that no row need enter the JVM. */
public interface SqlScan extends Scan {
  /** The BIGINT column that holds each row's origin, if the scan has {@link #origins}. */
  String ORIGIN = "_waybill_origin";

  /** The column that holds each row's raw text, if the scan has it and the load keeps it. */
  String RAW_TEXT = "_waybill_raw_text";

  /**
   * Readies what the query reads, and returns a SELECT of the columns by their names, followed by
   * {@link #ORIGIN} and {@link #RAW_TEXT} where there are any.
   *
   * @param connection where the query will run, once. It may be in a transaction that writes to the
   *     target, so only temporary objects can be made on it
   * @param closer takes what must be closed when the query has ended
   */
  String open(DuckDb connection, ReadAccount account, Closer closer);

  /**
   * In place of {@link #open}: the same rows in no order, as parts that can be read at once. Each
   * gives its query for a connection of its own.
   *
   * @param wanted how many parts would be best. There may be fewer, or up to twice as many
   */
  default List<Function<DuckDb, String>> openParts(int wanted, ReadAccount account, Closer closer) {
    return List.of(connection -> open(connection, account, closer));
  }

  /** The number of rows, if the source states it. The engine checks it against those it got. */
  default OptionalLong rowCount() {
    return OptionalLong.empty();
  }

  /** Throws a better account of why the query failed, if the scan can find one. */
  default void diagnose(LoadException failure) {}

  /**
   * The bytes of a typical row in the widest part of the input, if the source can tell. Ask after
   * {@link #open}, and only if needed: it may have to measure.
   */
  default OptionalLong rowBytes() {
    return OptionalLong.empty();
  }

  /** The bytes of all rows as they are stored, perhaps packed; 0 if that is not known at once. */
  default long storedBytes() {
    return 0;
  }

  /** The one connection that sees the rows, as those of a temporary table; null if any does. */
  default @Nullable DuckDb connection() {
    return null;
  }

  /** A scan of a query that only this connection can run. */
  static SqlScan on(DuckDb only, String query) {
    List<Column> columns = only.describe(query);
    return new SqlScan() {
      @Override
      public List<Column> columns() {
        return columns;
      }

      @Override
      public DuckDb connection() {
        return only;
      }

      @Override
      public String open(DuckDb connection, ReadAccount account, Closer closer) {
        return query;
      }
    };
  }
}
