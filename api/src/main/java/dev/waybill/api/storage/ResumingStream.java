package dev.waybill.api.storage;

import dev.waybill.api.LoadException;
import dev.waybill.api.storage.StoreException.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A range of one version of an object, which goes on from its offset when a connection breaks. */
final class ResumingStream extends InputStream {
  private final StoreClient client;
  private final Retries retries;
  private final StoredObject object;
  private final long start;
  private final long end;
  private final Function<IOException, LoadException> describe;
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
  public int read() {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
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
      return retries.send(() -> attempt(buffer, offset, wanted));
    } catch (IOException e) {
      throw describe.apply(e);
    }
  }

  private int attempt(byte[] buffer, int offset, int length) throws StoreException {
    try {
      if (body == null) {
        body = client.read(object, position, end);
      }
      int count = body.read(buffer, offset, length);
      if (count < 0 && end >= 0) {
        throw new StoreException(Kind.TRANSIENT, "the connection broke");
      }
      position += Math.max(count, 0);
      return count;
    } catch (IOException e) {
      close();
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
    try (InputStream unused = body) {
      body = null;
    } catch (IOException e) {
      // The connection is given up either way.
    }
  }
}
