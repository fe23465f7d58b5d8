package dev.waybill.kit.file.stage;

import static dev.waybill.sql.DuckDbSql.identifier;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.LoadContext;
import dev.waybill.api.ScratchBudget;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.run.ScratchSpace;
import dev.waybill.api.target.BatchWriter;
import dev.waybill.api.target.WriteAccount;
import dev.waybill.api.type.Column;
import dev.waybill.kit.file.table.Placement;
import dev.waybill.kit.file.table.StagedFile;
import dev.waybill.sql.ArrowImport;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.RowRule;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Writes a split from batches, so as to keep its files within the scratch budget. */
final class BatchFileWriter extends FileSplitWriter implements BatchWriter {
  /** The batches between two uploads. They take several times the room of their Parquet. */
  private static final long USUAL_ROUND_BYTES = 512 << 20;

  private static final int ROUND_PER_FILE_SIZE = 8;
  private static final int ROUNDS_IN_THE_BUDGET = 4;

  private final LoadContext context;

  BatchFileWriter(
      int split, StagedFiles table, Placement placement, Finish finish, LoadContext context) {
    super(split, table, placement, finish, context);
    this.context = context;
  }

  @Override
  public long write(BatchReader batches, WriteAccount account) {
    try (Feed feed = new Feed(batches, account)) {
      if (placement.pace() == Placement.Pace.MEASURED) {
        feed.startRound(Long.MAX_VALUE, bytes -> placement.measure());
        try (ArrowImport rows = importOf(feed)) {
          writeHere(withoutNulls(rows));
        }
        placement.measure();
      } else {
        try (Uploads uploads = new Uploads(placement::move)) {
          do {
            writeAndUpload(feed, uploads);
          } while (feed.hasMore());
          uploads.finish();
        }
      }
    }
    return StagedFiles.rows(files);
  }

  /** Writes one round of batches, whose files are uploaded during the next. */
  private void writeAndUpload(Feed feed, Uploads uploads) {
    ScratchBudget budget = context.budget();
    Path folder = context.scratch().get().resolve("upload-" + UUID.randomUUID());
    ScratchBudget.Claim claim =
        budget.claim("a part of table " + table.plan().request().name(), "");
    Runnable cleanUp =
        () -> {
          ScratchSpace.deleteQuietly(folder);
          claim.close();
        };
    Map<String, Path> byPlace = new LinkedHashMap<>();
    try {
      feed.startRound(
          Math.min(
              Math.max(USUAL_ROUND_BYTES, placement.fileSize() * ROUND_PER_FILE_SIZE),
              budget.limit() / ROUNDS_IN_THE_BUDGET),
          bytes -> uploads.resize(claim, bytes));
      List<StagedFile> written;
      try (ArrowImport rows = importOf(feed)) {
        written = table.write(withoutNulls(rows), folder, connection);
      }
      uploads.resize(claim, written.stream().mapToLong(StagedFile::bytes).sum());
      List<StagedFile> named = table.namePlaces(written, placement, connection);
      for (int i = 0; i < named.size(); i++) {
        byPlace.put(named.get(i).path(), written.get(i).localPath());
      }
      files.addAll(named);
    } catch (RuntimeException | Error e) {
      cleanUp.run();
      throw e;
    }
    uploads.start(byPlace, cleanUp);
  }

  private ArrowImport importOf(Feed feed) {
    List<Column> columns = table.plan().deliveredColumns();
    return new ArrowImport(connection, new BatchShape(columns, false, false), feed);
  }

  /** Leaves out the rows that the feed has rejected. */
  private String withoutNulls(ArrowImport rows) {
    return table.required().stream()
        .map(column -> " AND %s IS NOT NULL".formatted(identifier(column)))
        .collect(joining("", "FROM (%s) WHERE true".formatted(rows.query()), ""));
  }

  /** Gives one round's batches at a time, and reports the rows that lack a required value. */
  private final class Feed implements BatchReader {
    private final BatchReader batches;
    private final WriteAccount account;
    private final List<Integer> required =
        table.required().stream().map(table.given()::indexOf).toList();
    private LongConsumer beforeBatch = bytes -> {};
    private @Nullable Batch waiting;
    private long limit;
    private long bytes;

    Feed(BatchReader batches, WriteAccount account) {
      this.batches = batches;
      this.account = account;
    }

    /**
     * @param makeRoom is told the round's bytes so far, before the batch that ends them is written
     */
    void startRound(long mostBytes, LongConsumer makeRoom) {
      limit = mostBytes;
      beforeBatch = makeRoom;
      bytes = 0;
    }

    boolean hasMore() {
      if (waiting == null) {
        waiting = batches.next();
      }
      return waiting != null;
    }

    @Override
    public @Nullable Batch next() {
      Batch batch = hasMore() ? waiting : null;
      if (batch == null || (bytes > 0 && bytes + batch.bytes() > limit)) {
        return null;
      }
      bytes += batch.bytes();
      beforeBatch.accept(bytes);
      rejectNulls(batch);
      waiting = null;
      return batch;
    }

    private void rejectNulls(Batch batch) {
      BitSet rejected = new BitSet();
      for (int column : required) {
        for (int row = 0; row < batch.rowCount(); row++) {
          if (batch.vectors().get(column).isNull(row) && !rejected.get(row)) {
            account.reject(batch, row, column, RowRule.NULL_REFUSED);
            rejected.set(row);
          }
        }
      }
    }

    @Override
    public void close() {
      if (waiting != null) {
        waiting.close();
      }
    }
  }
}
