package dev.waybill.files.disk;

import dev.waybill.api.concurrent.Threads;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Sends a file to the disk while it is written, so that its last sync has little to wait for. */
public final class WriteBehind implements AutoCloseable {
  private static final int PAUSE_MILLIS = 100;
  private static final long STEP_BYTES = 16 << 20;

  private final Path file;
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Thread thread;
  private volatile @Nullable IOException failure;

  /**
   * @param file need not exist yet
   */
  public WriteBehind(Path file) {
    this.file = file;
    thread = Threads.named("sync").newThread(this::follow);
    thread.start();
  }

  private void follow() {
    try {
      long synced = 0;
      while (!closed.await(PAUSE_MILLIS, TimeUnit.MILLISECONDS)) {
        long length = file.toFile().length();
        if (length >= synced + STEP_BYTES) {
          syncSoFar();
          synced = length;
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void syncSoFar() {
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      try {
        channel.force(false);
      } catch (IOException e) {
        // Linux tells of a lost write only once, so the last sync would succeed.
        failure = e;
      }
    } catch (IOException e) {
      // Windows lets nobody open it while it is written. The last sync then does all.
    }
  }

  /** Makes the finished file outlast a power cut. */
  public void finish() throws IOException {
    close();
    IOException earlier = failure;
    if (earlier != null) {
      throw earlier;
    }
    Disk.sync(file);
  }

  @Override
  public void close() {
    closed.countDown();
    Threads.join(thread);
  }
}
