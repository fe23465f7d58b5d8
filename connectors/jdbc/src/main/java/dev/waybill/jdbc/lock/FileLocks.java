package dev.waybill.jdbc.lock;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.retry.Attempts;
import dev.waybill.api.retry.RetryPolicy;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Locks for a database that is a file. Each is an empty file beside it, while it is held. */
public final class FileLocks implements NamedLocks {
  /** Closing any channel of a file ends this process's lock on it, so no second one is opened. */
  private static final Set<Path> OF_THIS_PROCESS = ConcurrentHashMap.newKeySet();

  private final Path database;
  private final Cancellation cancellation;
  private final Map<Path, FileChannel> held = new HashMap<>();

  public FileLocks(Path database, Cancellation cancellation) {
    this.database = database;
    this.cancellation = cancellation;
  }

  @Override
  public boolean acquire(String name, Duration wait) {
    try {
      Path real =
          Files.exists(database)
              ? database.toRealPath()
              : requireNonNull(database.getParent()).toRealPath().resolve(database.getFileName());
      Path file = real.resolveSibling(real.getFileName() + "-" + name);
      Attempts attempts = RetryPolicy.lock(wait).begin(cancellation);
      do {
        if (held.containsKey(file) || locks(file)) {
          return true;
        }
      } while (attempts.again());
      return false;
    } catch (IOException e) {
      throw new LoadException(
          ErrorCode.TARGET_FAILED,
          "cannot make a lock file beside %s; check that its folder exists and may be written"
              .formatted(database),
          e);
    }
  }

  private boolean locks(Path file) throws IOException {
    if (!OF_THIS_PROCESS.add(file)) {
      return false;
    }
    FileChannel channel = null;
    try {
      file.toFile().createNewFile();
      Object before = identity(file);
      channel = FileChannel.open(file, StandardOpenOption.WRITE);
      // A holder deletes its file before it lets go, so the name may be another file's by now.
      if (channel.tryLock() != null && Objects.equals(before, identity(file))) {
        held.put(file, channel);
      }
      return held.containsKey(file);
    } catch (NoSuchFileException e) {
      return false;
    } finally {
      if (!held.containsKey(file)) {
        release(file, channel);
      }
    }
  }

  private static @Nullable Object identity(Path file) throws IOException {
    return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
  }

  private static void release(Path file, @Nullable FileChannel channel) throws IOException {
    try {
      if (channel != null) {
        channel.close();
      }
    } finally {
      OF_THIS_PROCESS.remove(file);
    }
  }

  @Override
  public void close() {
    held.forEach(
        (file, channel) -> {
          try (Closeable lock = () -> release(file, channel)) {
            Files.deleteIfExists(file);
          } catch (IOException e) {
            // The next holder takes the file over.
          }
        });
    held.clear();
  }
}
