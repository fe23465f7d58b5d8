package dev.waybill.files.write;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads a file while another thread appends to it. It ends only once that thread has finished. */
final class GrowingFile extends InputStream {
  private static final int PAUSE_MILLIS = 10;

  private final Path path;
  private final CountDownLatch finished;
  private @Nullable InputStream opened;

  /**
   * @param path need not exist yet
   */
  GrowingFile(Path path, CountDownLatch finished) {
    this.path = path;
    this.finished = finished;
  }

  @Override
  public int read() throws IOException {
    return awaitBytes().read();
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    return awaitBytes().read(buffer, offset, length);
  }

  /** Waits, as a decompressor takes 0 for the end. */
  @Override
  public int available() throws IOException {
    return awaitBytes().available();
  }

  /** The file, once it has unread bytes or is finished. */
  private InputStream awaitBytes() throws IOException {
    while (true) {
      boolean isFinished = finished.getCount() == 0;
      try {
        if (opened == null) {
          opened = Files.newInputStream(path);
        }
        if (isFinished || opened.available() > 0) {
          return opened;
        }
      } catch (IOException e) {
        // It is not there yet, or Windows lets nobody open it while it is written.
        if (isFinished) {
          throw e;
        }
      }
      try {
        boolean unused = finished.await(PAUSE_MILLIS, TimeUnit.MILLISECONDS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IOException(e);
      }
    }
  }

  @Override
  public void close() throws IOException {
    if (opened != null) {
      opened.close();
    }
  }
}
