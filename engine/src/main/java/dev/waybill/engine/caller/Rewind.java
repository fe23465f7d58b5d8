package dev.waybill.engine.caller;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Rejection;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.source.CallerRows;
import dev.waybill.api.source.RowPass;
import dev.waybill.api.target.Shortcuts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads rows from their start again without asking the caller twice: first what was kept of them,
 * then the rest. If nothing was kept, a second reading is refused, as it would miss the first rows.
 */
final class Rewind implements AutoCloseable {
  private final CallerRows rows;
  private final RowPass pass;
  private final LoadContext context;
  private final @Nullable BatchLog log;
  private @Nullable RuntimeException failure;
  private boolean begun;
  private boolean ended;

  Rewind(CallerRows rows, RowPass pass, boolean mayReadAgain, LoadContext context) {
    this.rows = rows;
    this.pass = pass;
    this.context = context;
    log = mayReadAgain && !rows.isRepeatable() ? new BatchLog(rows.description(), context) : null;
    if (log == null && !rows.isRepeatable()) {
      Shortcuts.of(context).ruleOutAll();
    }
  }

  synchronized void rewind() {
    if (log != null) {
      log.rewind();
    } else if (begun && rows.isRepeatable()) {
      pass.rewind();
      ended = false;
    } else if (begun) {
      throw new LoadException(
          ErrorCode.SOURCE_FAILED,
          "the load has to start again, and %s can be read only once; run a new load on fresh rows"
              .formatted(rows.description()));
    }
  }

  /** The next raw batch, or null at the end. */
  synchronized @Nullable Batch next(Consumer<Rejection> rejects) {
    context.cancellation().throwIfCancelled();
    List<Rejection> rejections = new ArrayList<>();
    Batch batch = log != null && log.hasNext() ? log.next(rejections) : fresh(rejections);
    try {
      // Reported after the batch is kept, since a rejection may start the load again.
      rejections.forEach(rejects);
      return batch;
    } catch (RuntimeException | Error e) {
      discard(batch);
      throw e;
    }
  }

  private @Nullable Batch fresh(List<Rejection> rejections) {
    if (failure != null) {
      throw failure;
    }
    if (ended) {
      return null;
    }
    begun = true;
    Batch batch = null;
    try {
      batch = pass.next(rejections);
      ended = batch == null;
      if (log != null) {
        log.add(batch, rejections);
      }
      return batch;
    } catch (RuntimeException e) {
      // Rows were taken and are gone, so no later reading may go on from here.
      failure = e;
      discard(batch);
      throw e;
    }
  }

  private static void discard(@Nullable Batch batch) {
    if (batch != null) {
      batch.close();
    }
  }

  @Override
  public synchronized void close() {
    if (log != null) {
      log.close();
    }
  }
}
