package dev.waybill.files.format.parquet;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Rejection;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.Split;
import dev.waybill.files.format.parquet.DividedFile.Piece;
import dev.waybill.files.format.union.UnionScan;
import dev.waybill.sql.ArrowExport;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.CauseWithheldException;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.scan.ForwardingScan;
import dev.waybill.sql.scan.ResumableScan;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Reads Parquet files piece by piece, in order. Each piece is deleted once it is read. */
final class PieceScan extends ForwardingScan<Scan> implements BatchScan, ResumableScan {
  private final List<String> decisions;
  private final List<ParquetScan> layouts;
  private final ToIntFunction<DividedFile> layoutOf;
  private final List<Piece> pieces;
  private final DuckDb duckDb;

  /**
   * @param table the union of {@code layouts}, which has the columns and no rows
   */
  PieceScan(
      Scan table,
      List<String> decisions,
      List<ParquetScan> layouts,
      ToIntFunction<DividedFile> layoutOf,
      List<Piece> pieces,
      DuckDb duckDb) {
    super(table);
    this.decisions = decisions;
    this.layouts = layouts;
    this.layoutOf = layoutOf;
    this.pieces = pieces;
    this.duckDb = duckDb;
  }

  @Override
  public List<String> decisions() {
    return decisions;
  }

  @Override
  public long weight() {
    return pieces.stream().mapToLong(Piece::bytes).sum();
  }

  @Override
  public List<Split> splits() {
    return List.of(new Split(0, "", weight()));
  }

  @Override
  public List<Scan> resumableSplits() {
    Map<Integer, List<Piece>> byFile =
        pieces.stream().collect(groupingBy(piece -> piece.file().index(), TreeMap::new, toList()));
    return ResumableScan.runs(List.copyOf(byFile.values())).stream()
        .map(run -> run.stream().flatMap(List::stream).toList())
        .<Scan>map(some -> new PieceScan(inner, decisions, layouts, layoutOf, some, duckDb))
        .toList();
  }

  @Override
  public BatchReader read(Split split, ReadAccount account) {
    return read(account::reject, account::advance);
  }

  BatchReader read(Consumer<Rejection> rejects, LongConsumer progress) {
    return new Reader(rejects, progress);
  }

  private final class Reader implements BatchReader {
    private final Consumer<Rejection> rejects;
    private final LongConsumer progress;
    private final DuckDb connection = duckDb.duplicate();
    private final PieceQueue queue = new PieceQueue(pieces, connection.context());
    private final Closer current = new Closer();
    private final UnionScan.Fitting fitting =
        inner instanceof UnionScan union ? union.fitting(connection) : (part, rows) -> rows;
    private @Nullable BatchReader batches;
    private int index;

    Reader(Consumer<Rejection> rejects, LongConsumer progress) {
      this.rejects = rejects;
      this.progress = progress;
    }

    @Override
    public @Nullable Batch next() {
      while (index < pieces.size()) {
        Piece piece = pieces.get(index);
        if (batches == null) {
          batches = current.add(new PieceReader(piece, current.add(queue.take())));
        }
        Batch batch = batches.next();
        if (batch != null) {
          return batch;
        }
        batches = null;
        current.close();
        progress.accept(piece.bytes());
        index++;
      }
      return null;
    }

    @Override
    public void close() {
      try (connection;
          queue) {
        current.close();
      }
    }

    private final class PieceReader implements BatchReader {
      private final Piece piece;
      private final ParquetFiles file;
      private final int layout;
      private final AtomicLong setAside = new AtomicLong();
      private @Nullable ArrowExport export;
      private long rows;

      PieceReader(Piece piece, LocalPiece local) {
        this.piece = piece;
        file = local.asFiles();
        layout = layoutOf.applyAsInt(piece.file());
      }

      @Override
      public @Nullable Batch next() {
        Batch batch;
        try {
          if (export == null) {
            export = start();
          }
          batch = export.next();
        } catch (CauseWithheldException e) {
          throw diagnosed(new LoadException(ErrorCode.SOURCE_FAILED, "DuckDB gave no cause", e));
        } catch (LoadException e) {
          throw diagnosed(e);
        }
        if (batch != null) {
          rows += batch.rowCount();
        } else if (rows + setAside.get() != piece.rows()) {
          throw Footer.damaged(piece.file().input(), "it has other rows than its footer counts");
        }
        return batch;
      }

      private ArrowExport start() {
        long origin = Origins.of(piece.file().index(), piece.firstRow() + 1);
        return new ArrowExport(
            connection,
            fitting.fit(
                layout,
                layouts
                    .get(layout)
                    .query(file, origin + " + file_row_number", connection, this::reject)),
            new BatchShape(columns(), true, false),
            OptionalLong.of(layouts.get(layout).rowBytes(file)));
      }

      private void reject(Rejection rejection) {
        rejects.accept(rejection);
        setAside.incrementAndGet();
      }

      private LoadException diagnosed(LoadException failure) {
        layouts.get(layout).diagnose(file, failure);
        return failure;
      }

      @Override
      public void close() {
        if (export != null) {
          export.close();
        }
      }
    }
  }
}
