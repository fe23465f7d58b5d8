package dev.waybill.files.format.json;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.LoadContext;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.files.format.EachFile;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.json.value.RecordFeed;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The records of several files, in order. Small files are opened side by side, and their chunks are
 * joined, so that they share a batch.
 */
final class FilesFeed implements RecordFeed {
  private static final int MOST_OPENED_AHEAD = 128;

  /** A file that was opened before its turn, or why that failed. */
  private record Opened(@Nullable ChunkReader reader, @Nullable RuntimeException failure) {}

  private final List<InputFile> files;
  private final IntFunction<ChunkReader> opener;
  private final LoadContext context;

  private final Deque<Opened> opened = new ArrayDeque<>();

  private int nextFile;
  private @Nullable ChunkReader reader;

  /** What went wrong behind the last chunks, and is reported after them. */
  private @Nullable RuntimeException failure;

  /**
   * @param opener opens the file of an index, on any thread
   */
  FilesFeed(List<InputFile> files, IntFunction<ChunkReader> opener, LoadContext context) {
    this.files = files;
    this.opener = opener;
    this.context = context;
  }

  @Override
  public @Nullable Chunk next(int mostRecords, int mostBytes) {
    List<JsonChunk> parts = new ArrayList<>();
    try {
      if (failure == null) {
        addParts(parts, mostRecords, mostBytes);
      }
    } catch (RuntimeException e) {
      failure = e;
    }
    if (parts.isEmpty() && failure != null) {
      throw failure;
    }
    return parts.isEmpty() ? null : parts.size() == 1 ? parts.get(0) : new JoinedChunk(parts);
  }

  @Override
  public long bytes() {
    return files.stream().mapToLong(InputFile::size).sum();
  }

  private void addParts(List<JsonChunk> parts, int mostRecords, int mostBytes) {
    int records = 0;
    long bytes = 0;
    while (records < mostRecords && bytes < mostBytes) {
      if (reader == null) {
        if (nextFile == files.size() || !(parts.isEmpty() || isSmall(nextFile))) {
          return;
        }
        reader = openNext();
      }
      JsonChunk chunk = reader.next(mostRecords - records, (int) (mostBytes - bytes));
      if (chunk == null) {
        reader.close();
        reader = null;
        continue;
      }
      parts.add(chunk);
      if (!isSmall(nextFile - 1)) {
        return;
      }
      records += chunk.size();
      bytes += files.get(nextFile - 1).size();
    }
  }

  private boolean isSmall(int file) {
    return ChunkReader.isSmall(files.get(file));
  }

  private ChunkReader openNext() {
    int first = nextFile++;
    if (!isSmall(first)) {
      return opener.apply(first);
    }
    if (opened.isEmpty()) {
      int count = 1;
      while (count < MOST_OPENED_AHEAD && first + count < files.size() && isSmall(first + count)) {
        count++;
      }
      opened.addAll(EachFile.map(count, i -> tryToOpen(first + i), context));
    }
    Opened next = opened.remove();
    if (next.reader == null) {
      throw requireNonNull(next.failure);
    }
    return next.reader;
  }

  private Opened tryToOpen(int file) {
    try {
      return new Opened(opener.apply(file), null);
    } catch (RuntimeException e) {
      return new Opened(null, e);
    }
  }

  @Override
  public void close() {
    try (Closer closer = new Closer()) {
      Stream.concat(Stream.ofNullable(reader), opened.stream().map(Opened::reader))
          .filter(Objects::nonNull)
          .forEach(closer::add);
    }
  }
}
