package dev.waybill.files.format.delimited;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.LoadContext;
import dev.waybill.api.Place;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.SampleMisledException;
import dev.waybill.files.format.delimited.BatchBuilder.Parsed;
import dev.waybill.files.format.delimited.TableChunks.Position;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Hands out the batches of some files, and accounts for their other lines, in the files' order. */
final class DelimitedReader implements BatchReader {
  private final ReadAccount account;
  private final Predicate<Position> onLateValue;
  private final TableChunks<Parsed> chunks;
  private @Nullable String toldOfQuoteIn;

  /**
   * @param onLateValue as {@link DelimitedScan} has it
   */
  DelimitedReader(
      List<TextLayout> files,
      DelimitedPlan table,
      Predicate<Position> onLateValue,
      ReadLimits limits,
      LoadContext context,
      ReadAccount account) {
    this.account = account;
    this.onLateValue = onLateValue;
    for (TextLayout layout : files) {
      skip("title row", layout.titleRows());
      skip("blank line", layout.blankLines());
    }
    ChunkSize size = ChunkSize.of(files, table, limits, context);
    chunks =
        new TableChunks<>(
            files,
            size.limits(),
            size.mostRows(),
            account::advance,
            context,
            some -> new BatchBuilder(table, context).parse(some),
            parsed -> parsed.batch().close());
  }

  @Override
  public @Nullable Batch next() {
    Parsed parsed;
    try {
      parsed = chunks.next();
    } catch (SampleMisledException e) {
      throw onLateValue.test(requireNonNull(chunks.position())) ? e.learnt() : e;
    }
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
    parsed.skipped().forEach(this::skip);
    parsed.notices().forEach(account::notice);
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
    chunks.close();
  }
}
