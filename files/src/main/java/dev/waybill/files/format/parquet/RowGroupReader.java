package dev.waybill.files.format.parquet;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.type.Column;
import dev.waybill.sql.ArrowExport;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.CauseWithheldException;
import dev.waybill.sql.DuckDb;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads Parquet files split by split, in order, and fetches the next splits meanwhile. Each is
 * deleted once it is read, so scratch space holds only a few.
 */
public final class RowGroupReader implements BatchReader {
  /**
   * Selects the table's columns and then each row's origin.
   *
   * @param rowBytes how wide the rows are
   */
  public record Query(String sql, long rowBytes) {}

  /** What the stored columns mean for a table. Serves one reader. */
  public interface Mapping {
    Query query(RowGroupSplit split, LocalSplit local);

    /** Hears how many rows a split's query gave, and may refuse them. */
    void checkCount(RowGroupSplit split, long rows);

    /** Throws a more exact failure, if it finds one. */
    void diagnose(RowGroupSplit split, LocalSplit local, LoadException failure);
  }

  private final BatchShape shape;
  private final BiFunction<DuckDb, Closer, Mapping> mappings;
  private final LongConsumer progress;
  private final Closer all = new Closer();
  private final Closer current = new Closer();
  private final DuckDb connection;
  private final SplitDownloads downloads;
  private @Nullable Mapping mapping;
  private SplitDownloads.@Nullable Download download;
  private @Nullable ArrowExport export;
  private long rows;

  /**
   * Reads nothing yet.
   *
   * @param mappings gives the mapping for the reader's connection, and for what closes with it
   * @param progress told of each split's bytes once it is read
   */
  public RowGroupReader(
      Iterator<RowGroupSplit> splits,
      List<Column> columns,
      BiFunction<DuckDb, Closer, Mapping> mappings,
      LongConsumer progress,
      DuckDb duckDb) {
    shape = new BatchShape(columns, true, false);
    this.mappings = mappings;
    this.progress = progress;
    connection = all.add(duckDb.duplicate());
    downloads = all.add(new SplitDownloads(splits, duckDb.context()));
  }

  @Override
  public @Nullable Batch next() {
    while (true) {
      if (download == null) {
        download = downloads.take();
        if (download == null) {
          return null;
        }
        current.add(download.local());
      }
      if (mapping == null) {
        mapping = mappings.apply(connection, all);
      }
      RowGroupSplit split = download.split();
      Batch batch = read(split, download.local(), mapping);
      if (batch != null) {
        rows += batch.rowCount();
        return batch;
      }
      mapping.checkCount(split, rows);
      download = null;
      export = null;
      rows = 0;
      current.close();
      progress.accept(split.bytes());
    }
  }

  private @Nullable Batch read(RowGroupSplit split, LocalSplit local, Mapping meaning) {
    LoadException failure;
    try {
      if (export == null) {
        Query query = meaning.query(split, local);
        export =
            current.add(
                new ArrowExport(connection, query.sql(), shape, OptionalLong.of(query.rowBytes())));
      }
      return export.next();
    } catch (CauseWithheldException e) {
      failure = new LoadException(ErrorCode.SOURCE_FAILED, "DuckDB gave no cause", e);
    } catch (LoadException e) {
      failure = e;
    }
    meaning.diagnose(split, local, failure);
    throw failure;
  }

  @Override
  public void close() {
    try (all) {
      current.close();
    }
  }
}
