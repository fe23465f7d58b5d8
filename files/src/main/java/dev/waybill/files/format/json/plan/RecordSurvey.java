package dev.waybill.files.format.json.plan;

import dev.waybill.api.LoadContext;
import dev.waybill.api.Rejection;
import dev.waybill.api.source.ReadRequest.Evidence;
import dev.waybill.files.format.ParseAhead;
import dev.waybill.files.format.json.value.RecordFeed;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a profile with a sample of the records, or with all, as the request's evidence asks. Not
 * thread-safe.
 */
public final class RecordSurvey {
  /** The text that a sample takes in. */
  public static final int SAMPLE_BYTES = 2 << 20;

  private final RecordProfile profile;
  private final Evidence wanted;
  private final LoadContext context;
  private @Nullable Rejection firstRejection;
  private boolean complete = true;
  private long records;
  private long bytes;
  private long nextCheck = SAMPLE_BYTES;

  public RecordSurvey(RecordProfile profile, Evidence wanted, LoadContext context) {
    this.profile = profile;
    this.wanted = wanted;
    this.context = context;
  }

  /** Reads a feed until it ends or the sample is enough, and leaves it open. */
  public void observe(RecordFeed feed) {
    try (ParseAhead<RecordFeed.Chunk, RecordFeed.Parsed> ahead =
        new ParseAhead<>(
            context,
            () -> feed.next(Integer.MAX_VALUE, context.batchBytes()),
            chunk -> chunk.parse(false),
            parsed -> {})) {
      for (RecordFeed.Parsed parsed = ahead.next(); parsed != null; parsed = ahead.next()) {
        if (hasSeenEnough()) {
          complete = false;
          return;
        }
        profile.observe(parsed.records());
        records += parsed.records().size();
        bytes += parsed.bytes();
        if (firstRejection == null && !parsed.rejections().isEmpty()) {
          firstRejection = parsed.rejections().get(0);
        }
      }
    }
  }

  private boolean hasSeenEnough() {
    if (wanted == Evidence.EVERYTHING || bytes < nextCheck) {
      return false;
    }
    nextCheck = 2 * bytes;
    return !profile.needsMore();
  }

  /** {@code EVERYTHING} as long as each feed was read to its end. */
  public Evidence seen() {
    return complete ? Evidence.EVERYTHING : Evidence.SAMPLE;
  }

  /** How many sound records were seen. */
  public long records() {
    return records;
  }

  public @Nullable Rejection firstRejection() {
    return firstRejection;
  }
}
