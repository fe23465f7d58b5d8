package dev.waybill.postgresql.source;

import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.batch.RowEncoding;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.source.EncodedScan;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.ReadRequest.Evidence;
import dev.waybill.api.source.Split;
import dev.waybill.api.source.TaskSplits;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.TypeKind;
import dev.waybill.postgresql.copy.CopyFormat;
import dev.waybill.postgresql.decode.BatchDecoder;
import dev.waybill.postgresql.decode.CopyRows;
import dev.waybill.postgresql.decode.WireColumn;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A scan that reads each split by one binary COPY. */
record CopyScan(
    RowSet rows,
    List<WireColumn> wireColumns,
    @Override List<String> primaryKey,
    @Override List<String> notices,
    @Override List<Split> splits,
    Opener opener,
    EncodedCopyScan.Offer offer,
    IntFunction<TaskSplits> divider,
    Evidence evidence,
    LoadContext context)
    implements BatchScan {
  /** Starts on the rows of a split. */
  interface Opener {
    QueryRunner.RowStream open(Split split, CopyFormat format, Consumer<String> notices);
  }

  @Override
  public List<Column> columns() {
    return wireColumns.stream().map(WireColumn::column).toList();
  }

  /** Not for a key with text, as two texts of a legacy encoding may become one in UTF-8. */
  @Override
  public boolean enforcesKey() {
    return columns().stream()
        .filter(column -> primaryKey.contains(column.name()))
        .map(column -> column.type().kind())
        .allMatch(
            kind ->
                kind.isNumber()
                    || kind.hasFraction()
                    || kind == TypeKind.DATE
                    || kind == TypeKind.UUID);
  }

  @Override
  public List<String> decisions() {
    return rows.decisions();
  }

  @Override
  public boolean isFiltered() {
    return true;
  }

  @Override
  public @Nullable String comment() {
    return rows.table() == null ? null : rows.table().comment();
  }

  @Override
  public TaskSplits splitForTasks(int readers) {
    return divider.apply(readers);
  }

  @Override
  public int maxReaders() {
    return splits.size();
  }

  @Override
  public BatchReader read(Split split, ReadAccount account) {
    return new Reader(split, account);
  }

  @Override
  public @Nullable EncodedScan encoded(RowEncoding encoding) {
    return offer.of(this, encoding);
  }

  private BatchDecoder newDecoder() {
    return new BatchDecoder(wireColumns, batchBytes(), context.allocator());
  }

  private int batchBytes() {
    return context.batchBytes(wireColumns.size(), weight());
  }

  /** Decodes rows, all of which must fit. */
  Batch decode(CopyRows some) {
    try (BatchDecoder decoder = newDecoder()) {
      decoder.add(
          some,
          new RowRefusals(
              this,
              decoder,
              rejection -> {
                throw LoadException.of(rejection);
              }));
      return decoder.take();
    }
  }

  private final class Reader extends SplitBatches {
    private final BatchDecoder decoder = newDecoder();
    private final RowRefusals refusals;

    Reader(Split split, ReadAccount account) {
      super(opener.open(split, CopyFormat.BINARY, account::notice), split, account, batchBytes());
      refusals = new RowRefusals(CopyScan.this, decoder, account::reject);
    }

    @Override
    void add(CopyRows some) {
      decoder.add(some, refusals);
    }

    @Override
    long bytes() {
      return decoder.bytes();
    }

    @Override
    Batch take() {
      return decoder.take();
    }

    @Override
    public void close() {
      decoder.close();
      super.close();
    }
  }
}
