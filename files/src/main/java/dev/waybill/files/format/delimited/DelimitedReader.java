package dev.waybill.files.format.delimited;

import dev.waybill.api.LoadContext;
import dev.waybill.api.Place;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.files.format.ParseAhead;
import dev.waybill.files.format.delimited.BatchBuilder.Parsed;
import dev.waybill.files.format.delimited.Chunker.Chunk;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hands out one file's batches, and accounts for its other lines, in the file's order. */
final class DelimitedReader implements BatchReader {
  /** Each row of the chunks in progress may become a rejection, which waits on the heap. */
  private static final int MOST_ROWS = 1 << 15;

  private final ReadAccount account;
  private final Chunker chunker;
  private final ParseAhead<Chunk, Parsed> ahead;
  private @Nullable String toldOfQuoteIn;

  DelimitedReader(
      TextLayout layout,
      DelimitedPlan table,
      ReadLimits limits,
      LoadContext context,
      ReadAccount account) {
    this.account = account;
    skip("title row", layout.titleRows());
    skip("blank line", layout.blankLines());
    // A field takes room in a batch however short it is, and also where a file lacks it.
    int batchBytes = context.batchBytes(table.columns().size());
    int mostRows = Math.max(1, batchBytes / (Integer.BYTES * table.columns().size() + 8));
    chunker =
        new Chunker(
            layout,
            limits.withChunkTimes(batchBytes / context.batchBytes()),
            Math.min(mostRows, MOST_ROWS),
            account::advance);
    ahead =
        new ParseAhead<>(
            context,
            chunker::next,
            chunk -> new BatchBuilder(table, context).parse(List.of(chunk)),
            parsed -> parsed.batch().close());
  }

  @Override
  public @Nullable Batch next() {
    Parsed parsed = ahead.next();
    if (parsed == null) {
      return null;
    }
    try {
      report(parsed);
    } catch (RuntimeException e) {
      parsed.batch().close();
      throw e;
    }
    return parsed.batch();
  }

  private void report(Parsed parsed) {
    parsed.rejections().forEach(account::reject);
    if (parsed.failure() != null) {
      throw parsed.failure();
    }
    skip("blank line", parsed.blankLines());
    skip("empty row", parsed.separatorRows());
    skip("comment", parsed.comments());
    for (Place row : parsed.totalsRows()) {
      account.notice(row + " looks like a totals row and is read as data; --where leaves it out");
    }
    for (Place row : parsed.suspectQuotes()) {
      if (!row.source().equals(toldOfQuoteIn)) {
        toldOfQuoteIn = row.source();
        account.notice(
            row
                + ": a quoted value runs over lines that each look like a row; if they are rows,"
                + " pass --quote ''");
      }
    }
  }

  private void skip(String kind, long rows) {
    if (rows > 0) {
      account.skip(kind, rows);
    }
  }

  @Override
  public void close() {
    try (chunker) {
      ahead.close();
    }
  }
}
