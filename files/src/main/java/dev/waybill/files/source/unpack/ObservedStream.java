package dev.waybill.files.source.unpack;

import dev.waybill.api.net.BulkInputStream;
import java.io.IOException;
import java.io.InputStream;

/** A stream that tells what passes through it. Skipping reads, so that nothing passes unseen. */
abstract class ObservedStream extends BulkInputStream {
  private final InputStream in;

  ObservedStream(InputStream in) {
    this.in = in;
  }

  /** Called after each read, with -1 at the end. */
  abstract void passed(int count) throws IOException;

  /** Called when a read fails; may throw something better. */
  void failed(IOException failure) {}

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    try {
      int count = in.read(buffer, offset, length);
      passed(count);
      return count;
    } catch (IOException e) {
      failed(e);
      throw e;
    }
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
