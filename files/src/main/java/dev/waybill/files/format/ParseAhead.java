package dev.waybill.files.format;

import dev.waybill.api.LoadContext;
import dev.waybill.api.concurrent.Threads;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Parses a bounded number of chunks ahead on the load's workers, and hands out the results in the
 * chunks' order. Failures come in that order too. The thread that calls {@link #next} must not be a
 * worker, and fetches the chunks unless it names another to do that. Not thread-safe.
 *
 * @param <C> a chunk, which needs no closing
 * @param <R> what parsing makes of it
 */
public final class ParseAhead<C, R> implements AutoCloseable {
  private record Parsing<R>(CompletableFuture<R> result) {}

  private final LoadContext context;
  private final int workers;
  private final Supplier<@Nullable C> chunks;
  private final Function<C, R> parse;
  private final Consumer<R> discard;

  /** Each fetch gives the task that parses its chunk, or null at the end. */
  private final Deque<CompletableFuture<@Nullable Parsing<R>>> pending = new ArrayDeque<>();

  private final Executor fetcher;

  /** Whether the latest fetch gave a chunk. The next one waits for it. */
  private CompletableFuture<Boolean> fetched = CompletableFuture.completedFuture(true);

  private volatile boolean closed;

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
    this(context, workers, Runnable::run, chunks, parse, discard);
  }

  /** The same, with the chunks fetched one after the other by threads that are no workers. */
  public ParseAhead(
      LoadContext context,
      int workers,
      Executor fetcher,
      Supplier<@Nullable C> chunks,
      Function<C, R> parse,
      Consumer<R> discard) {
    this.fetcher = fetcher;
    this.context = context;
    this.workers = workers;
    this.chunks = chunks;
    this.parse = parse;
    this.discard = discard;
  }

  /** The next result, which the caller then owns, or null at the end. */
  public @Nullable R next() {
    context.cancellation().throwIfCancelled();
    while (pending.size() < workers + 2) {
      CompletableFuture<@Nullable Parsing<R>> submitted =
          fetched.thenApplyAsync(more -> more && !closed ? submitNext() : null, fetcher);
      fetched = submitted.handle((task, failure) -> task != null);
      pending.add(submitted);
    }
    Parsing<R> first = Threads.await(pending.remove());
    return first == null ? null : Threads.await(first.result);
  }

  private @Nullable Parsing<R> submitNext() {
    C chunk = chunks.get();
    return chunk == null
        ? null
        : new Parsing<>(CompletableFuture.supplyAsync(() -> parse.apply(chunk), context.workers()));
  }

  /** Waits for the chunks in progress, and discards their results. */
  @Override
  public void close() {
    closed = true;
    while (!pending.isEmpty()) {
      Parsing<R> task = pending.remove().exceptionally(failure -> null).join();
      R result = task == null ? null : task.result.exceptionally(failure -> null).join();
      if (result != null) {
        discard.accept(result);
      }
    }
  }
}
