package dev.waybill.api.net;

import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.locks.LockSupport;

/**
 * Reads a long answer from a socket in large pieces. Drivers ask for a few kilobytes at a time, and
 * servers send as few: a reader that keeps up is woken for each, at a cost to both ends. Short
 * answers are read as they come. One thread reads at a time.
 */
final class ReadAhead extends InputStream {
  private static final int LONG_ANSWER = 1 << 20;
  private static final int BUFFER_BYTES = 128 << 10;

  /** Short enough that the socket's buffers hold what arrives meanwhile. */
  private static final long PAUSE_NANOS = 1_000_000;

  private final InputStream socket;
  private byte[] buffer = new byte[0];
  private int next;
  private int end;
  private long answered;
  private volatile boolean asked;

  ReadAhead(InputStream socket) {
    this.socket = socket;
  }

  /** Notes that a request was sent, so that what comes next is another answer. Any thread may. */
  void expectAnswer() {
    asked = true;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    if (next == end && length > 0) {
      if (asked) {
        asked = false;
        answered = 0;
      }
      if (answered < LONG_ANSWER) {
        int read = socket.read(bytes, offset, length);
        answered += Math.max(0, read);
        return read;
      }
      if (!fill()) {
        return -1;
      }
    }
    int taken = Math.min(length, end - next);
    System.arraycopy(buffer, next, bytes, offset, taken);
    next += taken;
    return taken;
  }

  private boolean fill() throws IOException {
    if (buffer.length == 0) {
      buffer = new byte[BUFFER_BYTES];
    } else if (end < BUFFER_BYTES / 2) {
      // The last read emptied the socket.
      LockSupport.parkNanos(PAUSE_NANOS);
    }
    int read = socket.read(buffer, 0, buffer.length);
    next = 0;
    end = Math.max(0, read);
    return read >= 0;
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
