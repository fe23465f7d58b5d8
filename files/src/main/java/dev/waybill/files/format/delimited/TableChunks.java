package dev.waybill.files.format.delimited;

import dev.waybill.api.LoadContext;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.files.format.ParseAhead;
import dev.waybill.files.format.delimited.Chunker.Chunk;
import dev.waybill.files.format.delimited.RecordRuns.Helpers;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Cuts the files of a table, one after the other, and has the workers parse the chunks. Small files
 * go to a worker together, so that they share a batch. Not thread-safe.
 *
 * @param <R> what parsing makes of some chunks
 */
final class TableChunks<R> implements AutoCloseable {
  /**
   * Where a chunk starts.
   *
   * @param file its index among the table's
   * @param offset in its text
   * @param bytesBefore how much text was cut before it, of all files
   */
  record Position(int file, long offset, long line, long bytesBefore) {}

  private record Group(List<Chunk> chunks, CompletableFuture<Boolean> parsed) {}

  private final Iterator<TextLayout> files;
  private final ReadLimits limits;
  private final int mostRows;
  private final LongConsumer progress;
  private final Helpers helpers;
  private final ParseAhead<Group, R> ahead;

  /** Reads and cuts, so that those who take the results need not wait for each other meanwhile. */
  private final ExecutorService reader = Executors.newSingleThreadExecutor(Threads.named("reader"));

  /** Of the groups that are not handed out yet. */
  private final Deque<Position> starts = new ConcurrentLinkedDeque<>();

  private @Nullable Position current;
  private @Nullable Chunker chunker;
  private long offset;
  private long bytesCut;

  /** A chunk that is cut and in no group yet. */
  private @Nullable Chunk waiting;

  /** What went wrong behind the last group, and is reported after it. */
  private @Nullable RuntimeException failure;

  /** The last group, if it holds a record that is longer than a chunk. */
  private @Nullable Group large;

  /**
   * @param mostRows of the chunks that are parsed together
   * @param parse runs on several threads at once, and releases the chunks
   */
  TableChunks(
      List<TextLayout> files,
      ReadLimits limits,
      int mostRows,
      LongConsumer progress,
      LoadContext context,
      Function<List<Chunk>, R> parse,
      Consumer<R> discard) {
    this.files = files.iterator();
    this.limits = limits;
    this.mostRows = mostRows;
    this.progress = progress;
    helpers = Helpers.of(context.workers(), context.jobs());
    ahead =
        new ParseAhead<>(
            context,
            context.jobs(),
            reader,
            this::nextGroup,
            group -> {
              try {
                return parse.apply(group.chunks);
              } finally {
                group.parsed.complete(true);
              }
            },
            discard);
  }

  /** The next result in the files' order, or null at the end. */
  @Nullable R next() {
    try {
      return ahead.next();
    } finally {
      current = starts.poll();
    }
  }

  /** Where the text starts of which {@link #next} last gave a result, or threw. */
  @Nullable Position position() {
    return current;
  }

  private @Nullable Group nextGroup() {
    if (failure != null) {
      throw failure;
    }
    if (large != null) {
      // There is room for only one such record, in whichever file the next one is.
      large.parsed.join();
      large = null;
    }
    Chunk first = waiting != null ? waiting : cut();
    waiting = null;
    if (first == null) {
      return null;
    }
    int text = first.to - first.from;
    starts.add(new Position(first.layout.index(), offset - text, first.firstLine, bytesCut - text));
    Group group = new Group(new ArrayList<>(List.of(first)), new CompletableFuture<>());
    if (first.bytes.length > 2L * limits.chunk()) {
      large = group;
    }
    try {
      addLaterFiles(first, group.chunks);
    } catch (RuntimeException e) {
      failure = e;
    }
    return group;
  }

  private void addLaterFiles(Chunk first, List<Chunk> chunks) {
    long bytes = first.bytes.length;
    long rows = first.records;
    for (Chunk last = first; last.isLast && bytes < limits.chunk(); ) {
      last = cut();
      if (last == null) {
        return;
      }
      bytes += last.bytes.length;
      rows += last.records;
      if (bytes > limits.chunk() || rows > mostRows) {
        waiting = last;
        return;
      }
      chunks.add(last);
    }
  }

  private @Nullable Chunk cut() {
    while (chunker != null || files.hasNext()) {
      if (chunker == null) {
        TextLayout layout = files.next();
        offset = layout.dataOffset();
        chunker = new Chunker(layout, limits, mostRows, progress, helpers);
      }
      Chunk chunk = chunker.next();
      if (chunk != null) {
        offset += chunk.to - chunk.from;
        bytesCut += chunk.to - chunk.from;
        return chunk;
      }
      closeFile();
    }
    return null;
  }

  private void closeFile() {
    Chunker open = chunker;
    chunker = null;
    if (open != null) {
      open.close();
    }
  }

  @Override
  public void close() {
    try {
      ahead.close();
    } finally {
      reader.shutdown();
      try (Chunk unparsed = waiting) {
        waiting = null;
        closeFile();
      }
    }
  }
}
