package dev.waybill.files.format.excel;

import dev.waybill.api.Texts;
import dev.waybill.api.batch.Utf8;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.api.net.BulkInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of one part of an archive. A worker inflates the next buffer while the current one is
 * read. The last buffer is handed out only if the part's checksum is right.
 */
final class PartStream extends BulkInputStream {
  private static final int SMALLEST_BUFFER = 4 << 10;
  private static final int LARGEST_BUFFER = 512 << 10;

  private final InputStream inflated;
  private final ZipEntry entry;
  private final String part;
  private final Archive archive;
  private final Executor workers;
  private final CRC32 checksum = new CRC32();
  private byte[] buffer;
  private byte[] spare;
  private int position;
  private int limit;
  private long consumed;
  private boolean ended;
  private volatile boolean utf8 = true;

  /** The character that the end of the last buffer cut, as far as it came. */
  private final byte[] seam = new byte[4];

  private int seamLength;

  /** How many bytes a worker has put into the spare buffer. */
  private @Nullable CompletableFuture<Integer> ahead;

  PartStream(InputStream inflated, ZipEntry entry, String part, Archive archive, Executor workers) {
    this.inflated = inflated;
    this.entry = entry;
    this.part = part;
    this.archive = archive;
    this.workers = workers;
    int size = (int) Math.max(SMALLEST_BUFFER, Math.min(LARGEST_BUFFER, entry.getSize() + 1));
    buffer = new byte[size];
    spare = new byte[size];
  }

  /** Reads a stream that was not yet begun to its end, on this thread, for its checksum alone. */
  void check() {
    while (inflate(buffer) == buffer.length) {
      archive.context().cancellation().throwIfCancelled();
    }
  }

  @Override
  public int read(byte[] into, int offset, int length) {
    if (position == limit && !ended) {
      swapBuffers();
    }
    if (position == limit) {
      return -1;
    }
    int count = Math.min(length, limit - position);
    System.arraycopy(buffer, position, into, offset, count);
    position += count;
    consumed += count;
    return count;
  }

  private void swapBuffers() {
    archive.context().cancellation().throwIfCancelled();
    limit = ahead == null ? inflate(spare) : Threads.await(ahead);
    position = 0;
    byte[] used = buffer;
    buffer = spare;
    spare = used;
    ended = limit < buffer.length;
    ahead = ended ? null : CompletableFuture.supplyAsync(() -> inflate(used), workers);
  }

  /** Fills a buffer, unless the part ends first. */
  private int inflate(byte[] into) {
    try {
      int count = inflated.readNBytes(into, 0, into.length);
      checksum.update(into, 0, count);
      if (count < into.length && checksum.getValue() != entry.getCrc()) {
        throw archive.damaged("the checksum of " + Texts.quote(part) + " is wrong", null);
      }
      noteUtf8(into, count);
      return count;
    } catch (IOException e) {
      throw archive.failure(e);
    }
  }

  private void noteUtf8(byte[] bytes, int count) {
    int from = 0;
    while (seamLength > 0
        && seamLength < seam.length
        && from < count
        && (bytes[from] & 0xC0) == 0x80) {
      seam[seamLength++] = bytes[from++];
    }
    int end = Utf8.skipValid(bytes, from, count);
    if (!Utf8.isValid(seam, 0, seamLength) || count - end >= seam.length) {
      utf8 = false;
    } else {
      seamLength = count - end;
      System.arraycopy(bytes, end, seam, 0, seamLength);
    }
  }

  /** Whether all that was inflated so far is UTF-8. */
  boolean isUtf8() {
    return utf8;
  }

  /** How much of the part was read, from 0 to 1. */
  double progress() {
    return Math.min(1, (double) consumed / Math.max(1, entry.getSize()));
  }

  @Override
  public void close() {
    if (ahead != null) {
      ahead.exceptionally(unread -> 0).join();
    }
    try {
      inflated.close();
    } catch (IOException e) {
      throw archive.failure(e);
    }
  }
}
