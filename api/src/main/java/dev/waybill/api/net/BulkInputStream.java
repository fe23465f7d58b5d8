package dev.waybill.api.net;

import java.io.IOException;
import java.io.InputStream;

/** A stream that reads many bytes at a time, and a single one in the same way. */
public abstract class BulkInputStream extends InputStream {
  @Override
  public final int read() throws IOException {
    byte[] one = new byte[1];
    return readNBytes(one, 0, 1) == 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public abstract int read(byte[] buffer, int from, int length) throws IOException;
}
