package dev.waybill.files.format.json.plan;

import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Rejection;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.files.format.ParseAhead;
import dev.waybill.files.format.json.value.RecordFeed;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the chunks of a feed into batches, in their order, on the load's workers. */
public final class RecordReader implements BatchReader {
  private record Converted(
      Batch batch, List<Rejection> rejections, long blankLines, @Nullable LoadException failure) {}

  private final RecordFeed feed;
  private final ReadAccount account;
  private final ParseAhead<RecordFeed.Chunk, Converted> ahead;

  /**
   * Takes over the feed.
   *
   * @param readers how many such readers share the workers
   */
  public RecordReader(
      RecordFeed feed, RecordPlan plan, ReadAccount account, int readers, LoadContext context) {
    this.feed = feed;
    this.account = account;
    int records = plan.recordsPerBatch(feed.bytes());
    int bytes = plan.textPerBatch(feed.bytes());
    ahead =
        new ParseAhead<>(
            context,
            context.jobs() / readers,
            () -> feed.next(records, bytes),
            chunk -> convert(chunk, plan, context.keepsRawText()),
            converted -> converted.batch().close());
  }

  private static Converted convert(RecordFeed.Chunk chunk, RecordPlan plan, boolean keepsRawText) {
    RecordFeed.Parsed parsed = chunk.parse(keepsRawText);
    List<Rejection> rejections = new ArrayList<>(parsed.rejections());
    Batch batch = plan.convert(parsed, rejections::add);
    rejections.sort(Comparator.comparingLong(chunk::rank));
    rejections.replaceAll(chunk::locate);
    chunk.release();
    return new Converted(batch, rejections, parsed.blankLines(), chunk.failure());
  }

  @Override
  public @Nullable Batch next() {
    Converted converted = ahead.next();
    if (converted == null) {
      return null;
    }
    try {
      converted.rejections().forEach(account::reject);
      if (converted.failure() != null) {
        throw converted.failure();
      }
      if (converted.blankLines() > 0) {
        account.skip("blank line", converted.blankLines());
      }
      return converted.batch();
    } catch (RuntimeException e) {
      converted.batch().close();
      throw e;
    }
  }

  @Override
  public void close() {
    try (feed) {
      ahead.close();
    }
  }
}
