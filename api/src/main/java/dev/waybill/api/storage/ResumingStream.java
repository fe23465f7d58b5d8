package dev.waybill.api.storage;

import dev.waybill.api.LoadException;
import dev.waybill.api.net.BulkInputStream;
import dev.waybill.api.net.Call;
import dev.waybill.api.storage.StoreException.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A range of one version of an object, which goes on from its offset when a connection breaks. */
final class ResumingStream extends BulkInputStream {
  private final StoreClient client;
  private final Retries retries;
  private final StoredObject object;
  private final long start;
  private final long end;
  private final Function<IOException, LoadException> describe;
  private final AtomicBoolean filling = new AtomicBoolean();
  private long position;
  private @Nullable InputStream body;

  ResumingStream(
      StoreClient client,
      Retries retries,
      StoredObject object,
      long start,
      long end,
      Function<IOException, LoadException> describe) {
    this.client = client;
    this.retries = retries;
    this.object = object;
    this.start = start;
    this.end = end;
    this.describe = describe;
    position = start;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, buffer.length);
    if (length == 0) {
      return 0;
    }
    if (position == end) {
      return -1;
    }
    int wanted = end < 0 ? length : (int) Math.min(length, end - position);
    try {
      retries.throwIfCancelled();
      // What has arrived is read on this thread, since that cannot block.
      int count = hasArrived() ? readOnce(buffer, offset, wanted) : 0;
      return count != 0 ? count : retries.send(() -> fill(buffer, offset, wanted));
    } catch (IOException e) {
      throw describe.apply(e);
    }
  }

  private boolean hasArrived() {
    try {
      return body != null && body.available() > 0;
    } catch (IOException e) {
      return false;
    }
  }

  /** Returns 0 if the connection broke, and another can go on. */
  private int readOnce(byte[] buffer, int offset, int length) throws StoreException {
    try {
      return attempt(buffer, offset, length);
    } catch (StoreException e) {
      if (e.kind() != Kind.TRANSIENT) {
        throw e;
      }
      return 0;
    }
  }

  private int fill(byte[] buffer, int offset, int length) throws StoreException {
    if (filling.getAndSet(true)) {
      // An attempt that was given up may yet write to the buffer, so no other can use that.
      throw new StoreException(Kind.OTHER, "the server stopped answering; try again later");
    }
    try {
      int filled = attempt(buffer, offset, length);
      for (int count = filled; count > 0 && filled < length; filled += Math.max(count, 0)) {
        count = readOnce(buffer, offset + filled, length - filled);
      }
      return filled;
    } finally {
      filling.set(false);
    }
  }

  private int attempt(byte[] buffer, int offset, int length) throws StoreException {
    // Out of reach of close(), which would wait for a read that has been given up.
    InputStream reading = body;
    body = null;
    try {
      if (reading == null) {
        reading = client.read(object, position, end);
      }
      int count = reading.read(buffer, offset, length);
      if (count < 0 && end >= 0) {
        throw new StoreException(Kind.TRANSIENT, "the connection broke");
      }
      Call.noteProgress();
      position += Math.max(count, 0);
      body = reading;
      return count;
    } catch (IOException e) {
      discard(reading);
      if (position > start && object.version().isEmpty()) {
        throw new StoreException(
            Kind.OTHER,
            "the connection broke, and the server names no version from which to go on; load again");
      }
      throw StoreException.ofNetwork(e);
    }
  }

  @Override
  public void close() {
    discard(body);
    body = null;
  }

  private static void discard(@Nullable InputStream reply) {
    try {
      if (reply != null) {
        reply.close();
      }
    } catch (IOException e) {
      // The connection is given up either way.
    }
  }
}
