package dev.waybill.files.format;

import dev.waybill.api.LoadContext;
import dev.waybill.api.concurrent.Threads;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Parses a bounded number of chunks ahead on the load's workers, and hands out the results in the
 * chunks' order. Failures come in that order too. The thread that calls {@link #next} fetches the
 * chunks, and must not be a worker. Not thread-safe.
 *
 * @param <C> a chunk, which needs no closing
 * @param <R> what parsing makes of it
 */
public final class ParseAhead<C, R> implements AutoCloseable {
  private final LoadContext context;
  private final int workers;
  private final Supplier<@Nullable C> chunks;
  private final Function<C, R> parse;
  private final Consumer<R> discard;
  private final Deque<CompletableFuture<R>> pending = new ArrayDeque<>();
  private boolean exhausted;

  /**
   * Starts no work yet.
   *
   * @param chunks gives the next chunk, or null at the end
   * @param parse runs on several threads at once
   * @param discard frees a result that was never handed out
   */
  public ParseAhead(
      LoadContext context,
      Supplier<@Nullable C> chunks,
      Function<C, R> parse,
      Consumer<R> discard) {
    this(context, context.jobs(), chunks, parse, discard);
  }

  /** The same, for a reader that is to keep only so many of the workers busy. */
  public ParseAhead(
      LoadContext context,
      int workers,
      Supplier<@Nullable C> chunks,
      Function<C, R> parse,
      Consumer<R> discard) {
    this.context = context;
    this.workers = workers;
    this.chunks = chunks;
    this.parse = parse;
    this.discard = discard;
  }

  /** The next result, which the caller then owns, or null at the end. */
  public @Nullable R next() {
    context.cancellation().throwIfCancelled();
    while (!exhausted && pending.size() < workers + 2) {
      submitNext();
    }
    CompletableFuture<R> first = pending.poll();
    return first == null ? null : Threads.await(first);
  }

  private void submitNext() {
    try {
      C chunk = chunks.get();
      if (chunk == null) {
        exhausted = true;
      } else {
        pending.add(CompletableFuture.supplyAsync(() -> parse.apply(chunk), context.workers()));
      }
    } catch (RuntimeException e) {
      // What is wrong in an earlier chunk is reported first.
      exhausted = true;
      pending.add(CompletableFuture.failedFuture(e));
    }
  }

  /** Waits for the chunks in progress, and discards their results. */
  @Override
  public void close() {
    exhausted = true;
    while (!pending.isEmpty()) {
      R result = pending.remove().exceptionally(failure -> null).join();
      if (result != null) {
        discard.accept(result);
      }
    }
  }
}
