package dev.waybill.engine.transfer;

import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.concurrent.Threads;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Has another thread read the first batch. A failure there is thrown to whoever asks for it. */
final class EarlyReader implements BatchReader {
  private final BatchReader reader;
  private @Nullable CompletableFuture<@Nullable Batch> first;

  EarlyReader(BatchReader reader, Executor thread) {
    this.reader = reader;
    first = CompletableFuture.supplyAsync(reader::next, thread);
  }

  @Override
  public @Nullable Batch next() {
    CompletableFuture<@Nullable Batch> early = first;
    first = null;
    return early != null ? Threads.await(early) : reader.next();
  }

  @Override
  public void close() {
    try (Batch unused = first == null ? null : first.join()) {
      first = null;
    } catch (CompletionException e) {
      // The load has ended for another reason, and these rows are not wanted.
    } finally {
      reader.close();
    }
  }
}
