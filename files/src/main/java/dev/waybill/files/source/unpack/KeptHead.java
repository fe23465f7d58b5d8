package dev.waybill.files.source.unpack;

import dev.waybill.api.LoadContext;
import dev.waybill.api.net.BulkInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The first content of a file that is slow to unpack. A load opens a file several times to plan it,
 * and bzip2 would unpack a whole block for each.
 */
final class KeptHead {
  /** A block of bzip2, and more than any sample. */
  private static final int MOST_BYTES = 896_000;

  private static final int MEMORY_SHARE = 16;
  private static final int HEAP_SHARE = 8;

  /** Opens the content from its start. */
  interface Opener {
    InputStream open() throws IOException;
  }

  private final byte[] bytes;

  private KeptHead(byte[] bytes) {
    this.bytes = bytes;
  }

  /** Null if the load's other files have taken the memory that there is for this. */
  static @Nullable KeptHead of(Opener content, LoadContext context) throws IOException {
    AtomicLong kept = context.shared(KeptHead.class, AtomicLong.class, AtomicLong::new);
    if (kept.get()
        > Math.min(
            context.memory() / MEMORY_SHARE, Runtime.getRuntime().maxMemory() / HEAP_SHARE)) {
      return null;
    }
    try (InputStream in = content.open()) {
      byte[] bytes = in.readNBytes(MOST_BYTES);
      kept.addAndGet(bytes.length);
      return new KeptHead(bytes);
    }
  }

  boolean isWholeFile() {
    return bytes.length < MOST_BYTES;
  }

  /** Opens the file itself only for a reader that goes on past the head. */
  InputStream open(Opener content) {
    return new BulkInputStream() {
      private final InputStream head = new ByteArrayInputStream(bytes);
      private @Nullable InputStream rest;

      @Override
      public int read(byte[] buffer, int from, int length) throws IOException {
        int count = head.read(buffer, from, length);
        if (count >= 0 || isWholeFile()) {
          return count;
        }
        if (rest == null) {
          rest = content.open();
          rest.skipNBytes(bytes.length);
        }
        return rest.read(buffer, from, length);
      }

      @Override
      public void close() throws IOException {
        if (rest != null) {
          rest.close();
        }
      }
    };
  }
}
