package dev.waybill.files.format.json;

import dev.waybill.api.LoadContext;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.BatchScan;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.Split;
import dev.waybill.api.type.Column;
import dev.waybill.files.format.FileSplit;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.json.plan.RecordPlan;
import dev.waybill.files.format.json.plan.RecordReader;
import dev.waybill.sql.scan.ResumableScan;
import java.util.ArrayList;
import java.util.List;

/**
 * JSON files as one table. They are read in turn, each by all the workers.
 *
 * @param first the index of the first among the table's files
 */
record JsonScan(
    int first,
    List<InputFile> files,
    FileOptions options,
    Wrapping wrapping,
    LoadContext context,
    Origins origins,
    RecordPlan plan,
    List<String> decisions,
    List<String> notices)
    implements BatchScan, ResumableScan, FileSplit.Decided {
  private record Decisions(FileOptions options, Wrapping wrapping, Origins origins, RecordPlan plan)
      implements FileSplit.Reader {
    @Override
    public Scan open(int first, List<InputFile> files, LoadContext context) {
      return new JsonScan(
          first,
          files,
          options,
          wrapping,
          context,
          origins,
          plan.in(context),
          List.of(),
          List.of());
    }
  }

  @Override
  public List<FileSplit> splitsOfSize(long bytes) {
    return FileSplit.of(
        files, 0, files.size(), bytes, new Decisions(options, wrapping, origins, plan));
  }

  @Override
  public List<Column> columns() {
    return plan.columns();
  }

  @Override
  public boolean hasRawText() {
    return true;
  }

  @Override
  public List<Scan> resumableSplits() {
    List<Scan> splits = new ArrayList<>();
    int next = first;
    for (List<InputFile> some : ResumableScan.groups(files)) {
      splits.add(
          new JsonScan(next, some, options, wrapping, context, origins, plan, decisions, notices));
      next += some.size();
    }
    return splits;
  }

  @Override
  public List<Split> splits() {
    return List.of(
        new Split(0, files.get(0).name(), files.stream().mapToLong(InputFile::size).sum()));
  }

  @Override
  public BatchReader read(Split split, ReadAccount account) {
    int batchBytes = plan.batchBytes(split.weight());
    FilesFeed feed = new FilesFeed(files, index -> open(index, batchBytes, account), context);
    return new RecordReader(feed, plan, account, 1, context);
  }

  private ChunkReader open(int index, int batchBytes, ReadAccount account) {
    ChunkReader chunks =
        new ChunkReader(
            files.get(index),
            first + index,
            options,
            wrapping,
            null,
            batchBytes,
            context,
            account::advance);
    if (chunks.skippedLines() > 0) {
      account.skip("title line", chunks.skippedLines());
    }
    return chunks;
  }
}
