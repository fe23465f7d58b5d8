package dev.waybill.engine.transfer;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.source.Scan;
import dev.waybill.api.type.Column;
import dev.waybill.engine.plan.ColumnMatcher;
import dev.waybill.engine.plan.PlannedTable;
import dev.waybill.engine.plan.Resumption;
import dev.waybill.engine.verify.Checksums;
import dev.waybill.engine.verify.RowHashes;
import dev.waybill.sql.ArrowImport;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.scan.ScanQuery;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.util.TransferPair;

/** {@code --verify values}: sums the rows on their way in, and compares them as stored. */
public final class ValueCheck {
  private final PlannedTable table;

  private final LoadContext context;
  private final List<Column> columns;
  private final Checksums sent;

  public ValueCheck(PlannedTable table, LoadContext context) {
    this.table = table;
    this.context = context;
    columns = table.delivered().columns();
    sent = new Checksums(columns.size());
  }

  /** Returns a query with the same result, which adds each of its rows to the checksums. */
  String summing(String delivered, DuckDb duckDb) {
    return hashes(columns, duckDb).summing(delivered, sent);
  }

  /** Takes out a row that was summed, and that the target then refused. */
  void leaveOut(Batch batch, int row) {
    List<FieldVector> vectors = new ArrayList<>();
    for (FieldVector vector : batch.vectors()) {
      TransferPair slice = vector.getTransferPair(vector.getAllocator());
      slice.splitAndTransfer(row, 1);
      vectors.add((FieldVector) slice.getTo());
    }
    try (Closer closer = new Closer()) {
      DuckDb duckDb = closer.add(DuckDb.of(context).duplicate());
      BatchReader oneRow = closer.add(BatchReader.of(Batch.of(1, vectors)));
      String query =
          closer
              .add(new ArrowImport(duckDb, new BatchShape(columns, false, false), oneRow))
              .query();
      sent.subtract(hashes(columns, duckDb).checksums(query));
    }
  }

  /** The checksums of what was sent, to be kept with a split. */
  public List<Long> sums() {
    return Arrays.stream(sent.values()).boxed().toList();
  }

  /** Counts a split as sent. */
  public void add(List<Long> sums) {
    sent.add(sums.stream().mapToLong(Long::longValue).toArray());
  }

  public void compare(Scan scan) {
    Checksums stored = checksums(scan, duckDb -> hashes(scan.columns(), duckDb), context);
    if (!sent.matches(stored)) {
      List<String> differing =
          sent.differingColumns(stored).stream().map(index -> columns.get(index).name()).toList();
      throw new LoadException(
          ErrorCode.VALUES_DIFFER,
          "table %s does not give back the values that were sent (%s), so nothing was loaded; look for a trigger or a column type that rewrites values"
              .formatted(
                  table.name(),
                  differing.isEmpty()
                      ? "they moved between rows"
                      : "column " + ColumnMatcher.list(differing)));
    }
  }

  /** Reads all of a scan's rows, and sums them. */
  public static Checksums checksums(
      Scan scan, Function<DuckDb, RowHashes> hashes, LoadContext context) {
    try (Closer closer = new Closer()) {
      DuckDb duckDb =
          scan instanceof SqlScan sql && sql.connection() != null
              ? requireNonNull(sql.connection())
              : closer.add(DuckDb.of(context).duplicate());
      return hashes.apply(duckDb).checksums(ScanQuery.openStrictly(scan, duckDb, closer));
    }
  }

  private RowHashes hashes(List<Column> given, DuckDb duckDb) {
    Resumption resumption = table.resumption();
    return new RowHashes(
        given, columns, duckDb, resumption != null && resumption.beganInFirstRelease());
  }
}
