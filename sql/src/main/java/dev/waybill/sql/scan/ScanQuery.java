package dev.waybill.sql.scan;

import dev.waybill.api.LoadException;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.Scan;
import dev.waybill.sql.ArrowImport;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.SqlScan;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Any scan as SQL that one connection can run once.
 *
 * @param rowBytes the size of a row, if known. Asking may take a measurement
 */
public record ScanQuery(String sql, Supplier<OptionalLong> rowBytes) {
  /**
   * Opens any scan as a query on a connection.
   *
   * @param batches opens a scan that is not SQL already
   */
  public static ScanQuery open(
      Scan scan,
      Function<BatchScan, BatchReader> batches,
      ReadAccount account,
      DuckDb duckDb,
      Closer closer) {
    if (scan instanceof SqlScan sql) {
      return new ScanQuery(sql.open(duckDb, account, closer), sql::rowBytes);
    }
    PeekingReader peeked =
        closer.add(new PeekingReader(closer.add(batches.apply((BatchScan) scan))));
    OptionalLong rowBytes = peeked.rowBytes();
    return new ScanQuery(
        closer.add(new ArrowImport(duckDb, BatchShape.of(scan, duckDb.context()), peeked)).query(),
        () -> rowBytes);
  }

  /** Opens a scan of rows that are only looked at, so that a bad one is an error. */
  public static String openStrictly(Scan scan, DuckDb duckDb, Closer closer) {
    ReadAccount strict =
        ReadAccount.keepingNothing(
            rejection -> {
              throw LoadException.of(rejection);
            });
    return open(
            scan,
            batches -> SplitReader.open(batches, strict, duckDb.context().jobs()),
            strict,
            duckDb,
            closer)
        .sql();
  }
}
