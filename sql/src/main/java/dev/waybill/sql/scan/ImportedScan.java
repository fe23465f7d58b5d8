package dev.waybill.sql.scan;

import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.concurrent.FirstFailure;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.TaskSplits;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.SqlScan;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;

/** A scan of batches, for SQL to read once. */
public final class ImportedScan extends ForwardingScan<BatchScan>
    implements SqlScan, ResumableScan {
  private OptionalLong rowBytes = OptionalLong.empty();

  private ImportedScan(BatchScan batches) {
    super(batches);
  }

  /** The scan itself, if it is SQL already. */
  public static SqlScan of(Scan scan) {
    return scan instanceof SqlScan sql ? sql : new ImportedScan((BatchScan) scan);
  }

  @Override
  public String open(DuckDb connection, ReadAccount account, Closer closer) {
    int jobs = connection.context().jobs();
    AtomicLong accepted = new AtomicLong();
    account.countAccepted(accepted::get);
    ScanQuery query =
        ScanQuery.open(
            inner,
            scan ->
                new SharedReader(
                    SplitReader.open(scan, account, jobs),
                    accepted::addAndGet,
                    connection.context().cancellation(),
                    new FirstFailure()),
            account,
            connection,
            closer);
    rowBytes = query.rowBytes().get();
    return query.sql();
  }

  @Override
  public List<Scan> resumableSplits() {
    return ResumableScan.splitsOf(inner).stream().<Scan>map(ImportedScan::of).toList();
  }

  @Override
  public TaskSplits splitForTasks(int readers) {
    return inner.splitForTasks(readers);
  }

  @Override
  public void verifyUnchanged() {
    ResumableScan.verifyUnchanged(inner);
  }

  @Override
  public OptionalLong rowBytes() {
    return rowBytes;
  }
}
