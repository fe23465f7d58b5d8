package dev.waybill.engine.format.json;

import dev.waybill.api.LoadContext;
import dev.waybill.api.Rejection;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.Split;
import dev.waybill.api.type.Column;
import dev.waybill.engine.format.FileOptions;
import dev.waybill.engine.format.InputFile;
import dev.waybill.engine.format.ParseAhead;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** JSON files as one table. They are read in turn, each by all the workers. */
record JsonScan(
    List<InputFile> files,
    FileOptions options,
    LoadContext context,
    Origins origins,
    RecordPlan plan,
    List<String> decisions,
    List<String> notices)
    implements BatchScan {
  @Override
  public List<Column> columns() {
    return plan.columns();
  }

  @Override
  public boolean hasRawText() {
    return true;
  }

  @Override
  public List<Split> splits() {
    return InputFile.splits(files);
  }

  @Override
  public BatchReader read(Split split, ReadAccount account) {
    return new Reader(split.index(), account);
  }

  private record Converted(Batch batch, List<Rejection> rejections, long blankLines) {}

  private Converted convert(Chunk chunk) {
    Chunk.Parsed parsed = chunk.parse(context.keepsRawText());
    List<Rejection> rejections = new ArrayList<>(parsed.rejections());
    Batch batch = plan.convert(parsed.records(), rejections::add);
    rejections.sort(Comparator.comparingLong(rejection -> rejection.place().number()));
    return new Converted(batch, rejections, parsed.blankLines());
  }

  private final class Reader implements BatchReader {
    private final ReadAccount account;
    private final ChunkReader chunks;
    private final ParseAhead<Chunk, Converted> ahead;

    Reader(int index, ReadAccount account) {
      this.account = account;
      chunks = new ChunkReader(files.get(index), index, options, context, account::advance);
      int records = plan.recordsPerBatch();
      int bytes = plan.textPerBatch();
      ahead =
          new ParseAhead<>(
              context,
              () -> chunks.next(records, bytes),
              JsonScan.this::convert,
              converted -> converted.batch().close());
      skip("title line", chunks.skippedLines());
    }

    @Override
    public @Nullable Batch next() {
      Converted converted = ahead.next();
      if (converted == null) {
        return null;
      }
      try {
        converted.rejections().forEach(account::reject);
        skip("blank line", converted.blankLines());
        return converted.batch();
      } catch (RuntimeException e) {
        converted.batch().close();
        throw e;
      }
    }

    private void skip(String kind, long lines) {
      if (lines > 0) {
        account.skip(kind, lines);
      }
    }

    @Override
    public void close() {
      try (chunks) {
        ahead.close();
      }
    }
  }
}
