package dev.waybill.files.io;

import dev.waybill.api.Cancellation;
import dev.waybill.api.LoadContext;
import dev.waybill.api.net.BulkInputStream;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoredObject;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;

/**
 * Fetches the next chunks of a file while the last is being loaded. It is never further ahead than
 * its reader has come, so that a sample costs at most twice its size.
 */
public abstract class ReadAhead extends BulkInputStream {
  private static final int BYTES_PER_READ = 64 << 10;

  /**
   * @param last whether the object ends with these bytes
   */
  @SuppressWarnings("ArrayRecordComponent") // A buffer, never compared.
  private record Chunk(byte[] bytes, int length, boolean last) {}

  private interface RangeOpener {
    InputStream open(long offset, long length) throws IOException;
  }

  private final Downloads downloads;
  private final long end;
  private final Queue<CompletableFuture<Chunk>> pending = new ConcurrentLinkedQueue<>();
  private final Cancellation.Registration registration;
  private volatile boolean stopped;
  private Chunk chunk;
  private int position;
  private long received;
  private long requested;

  private ReadAhead(byte[] head, long end, Downloads downloads) {
    this.downloads = downloads;
    this.end = end;
    chunk = new Chunk(head, head.length, head.length == end);
    received = head.length;
    requested = head.length;
    registration = downloads.cancellation().onCancel(this::stop);
  }

  /**
   * @param head the object's first bytes, which are here already
   */
  static InputStream of(ObjectStore store, StoredObject object, byte[] head, Downloads downloads) {
    if (!object.ranged()) {
      InputStream rest = store.read(object, head.length, object.size() - head.length);
      return new InOrder(head, rest, object.size(), downloads);
    }
    // One connection to a store is slower than a load, so each chunk has its own.
    return inRanges(
        (offset, length) -> store.read(object, offset, length), head, object.size(), downloads);
  }

  /** Reads several ranges of a file on this machine at once, up to the size that was listed. */
  public static InputStream inRanges(StoredFile file, LoadContext context) {
    file.verifyUnchanged();
    return inRanges(file::open, new byte[0], file.size(), Downloads.of(context));
  }

  private static InputStream inRanges(
      RangeOpener ranges, byte[] head, long end, Downloads downloads) {
    return new ReadAhead(head, end, downloads) {
      @Override
      CompletableFuture<Chunk> fetch(long offset, byte[] buffer, int length) {
        return CompletableFuture.supplyAsync(
            () -> {
              try (InputStream range = ranges.open(offset, length)) {
                return fill(range, offset, buffer, length);
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            },
            downloads.threads());
      }
    };
  }

  /** Reads a stream of unknown length, and closes it. */
  public static InputStream inOrder(InputStream content, LoadContext context) {
    return new InOrder(new byte[0], content, Long.MAX_VALUE, Downloads.of(context));
  }

  abstract CompletableFuture<Chunk> fetch(long offset, byte[] buffer, int length);

  final Chunk fill(InputStream content, long offset, byte[] buffer, int length) throws IOException {
    int filled = 0;
    while (filled < length) {
      if (stopped) {
        throw new CancellationException();
      }
      int count = content.read(buffer, filled, Math.min(BYTES_PER_READ, length - filled));
      if (count < 0) {
        return new Chunk(buffer, filled, true);
      }
      filled += count;
    }
    return new Chunk(buffer, length, offset + length == end);
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    while (position == chunk.length() && length > 0) {
      if (chunk.last()) {
        return -1;
      }
      advance();
    }
    int count = Math.min(length, chunk.length() - position);
    System.arraycopy(chunk.bytes(), position, buffer, offset, count);
    position += count;
    return count;
  }

  private void advance() throws IOException {
    int largest = downloads.largestChunk();
    // The head is shared, and smaller than any buffer that is worth keeping.
    boolean reusable = largest > Downloads.SMALLEST_CHUNK && chunk.bytes().length == largest;
    byte[] spare = reusable ? chunk.bytes() : null;
    while (requested < end
        && (pending.isEmpty()
            || (pending.size() < Downloads.CHUNKS_AHEAD && requested < 2 * received))) {
      long fitting = Math.max(Downloads.SMALLEST_CHUNK, received / Downloads.CHUNKS_AHEAD);
      int length = (int) Math.min(end - requested, Math.min(largest, fitting));
      pending.add(fetch(requested, spare == null ? new byte[length] : spare, length));
      spare = null;
      requested += length;
    }
    try {
      chunk = pending.element().join();
    } catch (CancellationException | CompletionException e) {
      downloads.cancellation().throwIfCancelled();
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      if (e.getCause() instanceof UncheckedIOException failure && !stopped) {
        throw failure.getCause();
      }
      if (e.getCause() instanceof RuntimeException failure && !stopped) {
        throw failure;
      }
      throw new IOException("the download was stopped", e);
    }
    CompletableFuture<Chunk> unused = pending.remove();
    position = 0;
    received += chunk.length();
  }

  private void stop() {
    stopped = true;
    pending.forEach(fetching -> fetching.cancel(false));
  }

  @Override
  public void close() {
    stop();
    registration.close();
  }

  /** Takes one chunk after another from one stream. */
  private static final class InOrder extends ReadAhead {
    private final InputStream content;
    private final Executor threads;
    private volatile CompletableFuture<?> previous = CompletableFuture.completedFuture(null);

    InOrder(byte[] head, InputStream content, long end, Downloads downloads) {
      super(head, end, downloads);
      this.content = content;
      threads = downloads.threads();
    }

    @Override
    CompletableFuture<Chunk> fetch(long offset, byte[] buffer, int length) {
      CompletableFuture<Chunk> next =
          previous.thenApplyAsync(
              unused -> {
                try {
                  return fill(content, offset, buffer, length);
                } catch (IOException e) {
                  throw new UncheckedIOException(e);
                }
              },
              threads);
      previous = next;
      // Cancelling a copy leaves the chain to tell when the stream is free.
      return next.copy();
    }

    @Override
    public void close() {
      super.close();
      previous = previous.whenComplete((chunk, failure) -> closeContent());
    }

    private void closeContent() {
      try {
        content.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
