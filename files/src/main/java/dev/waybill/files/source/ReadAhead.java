package dev.waybill.files.source;

import dev.waybill.api.Cancellation;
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
 * Downloads the next pieces of an object while the last is being loaded. It is never further ahead
 * than its reader has come, so that a sample costs at most twice its size.
 */
abstract class ReadAhead extends InputStream {
  private static final int BYTES_PER_READ = 64 << 10;

  /**
   * @param last whether the object ends with these bytes
   */
  @SuppressWarnings("ArrayRecordComponent") // A buffer, never compared.
  private record Piece(byte[] bytes, int length, boolean last) {}

  private final Downloads downloads;
  private final long end;
  private final Queue<CompletableFuture<Piece>> pending = new ConcurrentLinkedQueue<>();
  private final Cancellation.Registration registration;
  private volatile boolean stopped;
  private Piece piece;
  private int position;
  private long received;
  private long requested;

  private ReadAhead(byte[] head, long end, Downloads downloads) {
    this.downloads = downloads;
    this.end = end;
    piece = new Piece(head, head.length, head.length == end);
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
    // One connection to a store is slower than a load, so each piece has its own.
    return new ReadAhead(head, object.size(), downloads) {
      @Override
      CompletableFuture<Piece> fetch(long offset, byte[] buffer, int length) {
        return CompletableFuture.supplyAsync(
            () -> {
              try (InputStream range = store.read(object, offset, length)) {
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
  static InputStream inOrder(InputStream content, Downloads downloads) {
    return new InOrder(new byte[0], content, Long.MAX_VALUE, downloads);
  }

  abstract CompletableFuture<Piece> fetch(long offset, byte[] buffer, int length);

  final Piece fill(InputStream content, long offset, byte[] buffer, int length) throws IOException {
    int filled = 0;
    while (filled < length) {
      if (stopped) {
        throw new CancellationException();
      }
      int count = content.read(buffer, filled, Math.min(BYTES_PER_READ, length - filled));
      if (count < 0) {
        return new Piece(buffer, filled, true);
      }
      filled += count;
    }
    return new Piece(buffer, length, offset + length == end);
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return readNBytes(one, 0, 1) == 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    while (position == piece.length() && length > 0) {
      if (piece.last()) {
        return -1;
      }
      advance();
    }
    int count = Math.min(length, piece.length() - position);
    System.arraycopy(piece.bytes(), position, buffer, offset, count);
    position += count;
    return count;
  }

  private void advance() throws IOException {
    int largest = downloads.largestPiece();
    // The head is shared, and smaller than any buffer that is worth keeping.
    boolean reusable = largest > Downloads.SMALLEST_PIECE && piece.bytes().length == largest;
    byte[] spare = reusable ? piece.bytes() : null;
    while (requested < end
        && (pending.isEmpty()
            || (pending.size() < Downloads.PIECES_AHEAD && requested < 2 * received))) {
      long fitting = Math.max(Downloads.SMALLEST_PIECE, received / Downloads.PIECES_AHEAD);
      int length = (int) Math.min(end - requested, Math.min(largest, fitting));
      pending.add(fetch(requested, spare == null ? new byte[length] : spare, length));
      spare = null;
      requested += length;
    }
    try {
      piece = pending.element().join();
    } catch (CancellationException | CompletionException e) {
      downloads.cancellation().throwIfCancelled();
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      if (e.getCause() instanceof RuntimeException failure && !stopped) {
        throw failure;
      }
      throw new IOException("the download was stopped", e);
    }
    CompletableFuture<Piece> unused = pending.remove();
    position = 0;
    received += piece.length();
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

  /** Takes one piece after another from one stream. */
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
    CompletableFuture<Piece> fetch(long offset, byte[] buffer, int length) {
      CompletableFuture<Piece> next =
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
      previous = previous.whenComplete((piece, failure) -> closeContent());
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
