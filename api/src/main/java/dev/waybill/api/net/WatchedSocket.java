package dev.waybill.api.net;

import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/** A socket that knows how long a thread has been waiting on it. TLS is layered on top. */
final class WatchedSocket extends Socket implements Watch.Line {
  /** Written at once, so that a large write over a slow line is not taken for silence. */
  private static final int MOST_BYTES = 128 << 10;

  private final Watch watch;

  /** By {@link System#nanoTime}; 0 while nobody waits. */
  private volatile long readingSince;

  /** Kept apart, since a driver may send a cancellation while another thread reads. */
  private volatile long writingSince;

  private volatile @Nullable ReadAhead input;

  WatchedSocket(Watch watch) {
    this.watch = watch;
    watch.add(this);
  }

  @Override
  public long silence() {
    return Math.max(silence(readingSince), silence(writingSince));
  }

  private static long silence(long since) {
    return since == 0 ? 0 : Math.max(1, System.nanoTime() - since);
  }

  @Override
  public void connect(SocketAddress address, int timeout) throws IOException {
    readingSince = System.nanoTime();
    try {
      super.connect(address, timeout);
    } finally {
      readingSince = 0;
    }
  }

  @Override
  public InputStream getInputStream() throws IOException {
    InputStream plain = super.getInputStream();
    ReadAhead ahead = input;
    if (ahead == null) {
      ahead = new ReadAhead(watched(plain));
      input = ahead;
    }
    return ahead;
  }

  private InputStream watched(InputStream plain) {
    return new FilterInputStream(plain) {
      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        readingSince = System.nanoTime();
        try {
          return in.read(bytes, offset, length);
        } catch (IOException e) {
          throw explained(e);
        } finally {
          readingSince = 0;
        }
      }
    };
  }

  @Override
  public OutputStream getOutputStream() throws IOException {
    return new FilterOutputStream(super.getOutputStream()) {
      @Override
      public void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        try {
          for (int done = 0; done < length; done += MOST_BYTES) {
            writingSince = System.nanoTime();
            out.write(bytes, offset + done, Math.min(MOST_BYTES, length - done));
          }
        } catch (IOException e) {
          throw explained(e);
        } finally {
          writingSince = 0;
        }
      }
    };
  }

  private IOException explained(IOException failure) {
    String stall = watch.stall();
    return stall == null ? failure : new StalledException(stall);
  }

  @Override
  @SuppressWarnings("UnsynchronizedOverridesSynchronized") // It must never wait for a reader.
  public void close() throws IOException {
    watch.remove(this);
    super.close();
  }
}
