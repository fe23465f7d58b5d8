package dev.waybill.api.net;

import java.io.IOException;
import java.io.InputStream;

/**
 * Reads a socket in large pieces, as drivers ask for a few kilobytes at a time. Unlike the JDK's
 * buffer it has no lock, for which a thread that drops the connection might wait.
 */
final class ReadAhead extends BulkInputStream {
  private final InputStream socket;
  private final byte[] buffer = new byte[128 << 10];
  private int next;
  private int end;

  ReadAhead(InputStream socket) {
    this.socket = socket;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    if (next == end && length > 0) {
      int read = socket.read(buffer, 0, buffer.length);
      if (read < 0) {
        return read;
      }
      next = 0;
      end = read;
    }
    int taken = Math.min(length, end - next);
    System.arraycopy(buffer, next, bytes, offset, taken);
    next += taken;
    return taken;
  }

  @Override
  public int available() throws IOException {
    return next < end ? end - next : socket.available();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
