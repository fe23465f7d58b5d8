package dev.waybill.files.format.parquet;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.waybill.api.LoadException;
import dev.waybill.api.Rejection;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.Split;
import dev.waybill.files.format.union.UnionScan;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.scan.ForwardingScan;
import dev.waybill.sql.scan.ResumableScan;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.ToIntFunction;

/** Reads plain Parquet files with a {@link RowGroupReader}. */
final class RowGroupScan extends ForwardingScan<Scan> implements BatchScan, ResumableScan {
  private final List<String> decisions;
  private final List<ParquetScan> layouts;
  private final ToIntFunction<ParquetFile> layoutOf;
  private final List<RowGroupSplit> splits;
  private final DuckDb duckDb;

  /**
   * @param table the union of {@code layouts}, which has the columns and no rows
   */
  RowGroupScan(
      Scan table,
      List<String> decisions,
      List<ParquetScan> layouts,
      ToIntFunction<ParquetFile> layoutOf,
      List<RowGroupSplit> splits,
      DuckDb duckDb) {
    super(table);
    this.decisions = decisions;
    this.layouts = layouts;
    this.layoutOf = layoutOf;
    this.splits = splits;
    this.duckDb = duckDb;
  }

  @Override
  public List<String> decisions() {
    return decisions;
  }

  @Override
  public long weight() {
    return splits.stream().mapToLong(RowGroupSplit::bytes).sum();
  }

  @Override
  public List<Split> splits() {
    return List.of(new Split(0, "", weight()));
  }

  @Override
  public List<Scan> resumableSplits() {
    Map<Integer, List<RowGroupSplit>> byFile =
        splits.stream().collect(groupingBy(split -> split.file().index(), TreeMap::new, toList()));
    return ResumableScan.groups(List.copyOf(byFile.values())).stream()
        .map(group -> group.stream().flatMap(List::stream).toList())
        .<Scan>map(some -> new RowGroupScan(inner, decisions, layouts, layoutOf, some, duckDb))
        .toList();
  }

  @Override
  public BatchReader read(Split split, ReadAccount account) {
    return read(account::reject, account::advance);
  }

  BatchReader read(Consumer<Rejection> rejects, LongConsumer progress) {
    return new RowGroupReader(
        splits.iterator(),
        columns(),
        (connection, closer) -> new ByName(connection, rejects),
        progress,
        duckDb);
  }

  /** Matches the columns of each file's layout to the table's by their names. */
  private final class ByName implements RowGroupReader.Mapping {
    private final DuckDb connection;
    private final Consumer<Rejection> rejects;
    private final UnionScan.Fitting fitting;
    private final AtomicLong setAside = new AtomicLong();

    ByName(DuckDb connection, Consumer<Rejection> rejects) {
      this.connection = connection;
      this.rejects = rejects;
      fitting =
          inner instanceof UnionScan union ? union.fitting(connection) : (group, rows) -> rows;
    }

    @Override
    public RowGroupReader.Query query(RowGroupSplit split, LocalSplit local) {
      int layout = layoutOf.applyAsInt(split.file());
      ParquetScan scan = layouts.get(layout);
      long origin = Origins.of(split.file().index(), split.firstRow() + 1);
      ParquetFiles file =
          new ParquetFiles(List.of(local), List.of(0), ColumnBands.areNeeded(connection.context()));
      String rows =
          scan.query(
              ParquetPart.whole(file), origin + " + file_row_number", connection, this::reject);
      return new RowGroupReader.Query(fitting.fit(layout, rows), scan.rowBytes(file));
    }

    private void reject(Rejection rejection) {
      rejects.accept(rejection);
      setAside.incrementAndGet();
    }

    @Override
    public void checkCount(RowGroupSplit split, long rows) {
      if (rows + setAside.getAndSet(0) != split.rows()) {
        throw Footer.damaged(split.file().input(), "it has other rows than its footer counts");
      }
    }

    @Override
    public void diagnose(RowGroupSplit split, LocalSplit local, LoadException failure) {
      layouts.get(layoutOf.applyAsInt(split.file())).diagnose(local.asFiles(), failure);
    }
  }
}
