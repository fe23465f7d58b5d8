package dev.waybill.files.format.parquet;

import dev.waybill.api.LoadContext;
import dev.waybill.api.ScratchBudget;
import dev.waybill.api.concurrent.Threads;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Hands out splits in order, and downloads the next ones meanwhile. Not thread-safe. */
final class SplitDownloads implements AutoCloseable {
  private static final int MOST_AHEAD = 6;
  private static final long MOST_BYTES = 512 << 20;

  /** The rest is for the target's files, DuckDB's spill and other tables. */
  private static final int SHARES_OF_THE_LIMIT = 4;

  private final Iterator<RowGroupSplit> splits;
  private final long room;
  private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("split"));

  /** The splits that come next, of which the first few have a download. */
  private final List<RowGroupSplit> next = new ArrayList<>();

  private final Deque<CompletableFuture<LocalSplit>> started = new ArrayDeque<>();

  /** A split, and its rows as a file that the receiver closes. */
  record Download(RowGroupSplit split, LocalSplit local) {}

  SplitDownloads(Iterator<RowGroupSplit> splits, LoadContext context) {
    this.splits = splits;
    room = Math.min(MOST_BYTES, context.budget().limit() / SHARES_OF_THE_LIMIT);
  }

  /** Null after the last. The caller has closed the one before. */
  @Nullable Download take() {
    while (next.size() <= MOST_AHEAD && splits.hasNext()) {
      next.add(splits.next());
    }
    long bytes = 0;
    for (int ahead = 0; ahead < next.size(); ahead++) {
      RowGroupSplit split = next.get(ahead);
      bytes += split.bytes();
      if (ahead == started.size()) {
        ScratchBudget.Claim claim = split.file().claim();
        if (ahead == 0) {
          claim.resize(split.bytes());
        } else if (bytes > room || !claim.tryResize(split.bytes())) {
          break;
        }
        started.add(
            CompletableFuture.supplyAsync(() -> split.file().download(split, claim), threads));
      }
    }

    return next.isEmpty() ? null : new Download(next.remove(0), Threads.await(started.remove()));
  }

  @Override
  public void close() {
    while (!started.isEmpty()) {
      started.remove().thenAccept(LocalSplit::close).exceptionally(failure -> null).join();
    }
    threads.shutdown();
  }
}
