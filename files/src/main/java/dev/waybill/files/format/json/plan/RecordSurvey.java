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

  private record Seen(RecordFeed.Chunk chunk, RecordFeed.Parsed parsed) {}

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
    // One worker parses faster than this thread observes.
    try (ParseAhead<RecordFeed.Chunk, Seen> ahead =
        new ParseAhead<>(
            context,
            1,
            () -> feed.next(Integer.MAX_VALUE, context.batchBytes()),
            chunk -> new Seen(chunk, chunk.parse(false)),
            seen -> {})) {
      for (Seen seen = ahead.next(); seen != null; seen = ahead.next()) {
        if (hasSeenEnough()) {
          complete = false;
          return;
        }
        RecordFeed.Parsed parsed = seen.parsed();
        profile.observe(parsed.records());
        records += parsed.records().size();
        bytes += parsed.bytes();
        if (firstRejection == null && !parsed.rejections().isEmpty()) {
          firstRejection = parsed.rejections().get(0);
        }
        seen.chunk().release();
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
