package dev.waybill.files.disk;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.net.WaitNotice;
import dev.waybill.api.retry.Attempts;
import dev.waybill.api.retry.RetryPolicy;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Lets one load at a time, of any process, rename things in a folder. It is held for moments, ends
 * with its process, and leaves no file behind.
 */
public final class CommitLock implements AutoCloseable {
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);
  private static final int LONGEST_SIGNATURE = 20;

  // Closing any channel to a file drops this process's lock on it, so threads take turns here.
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path file;
  private final FileChannel channel;

  private CommitLock(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  /** Waits for the lock, and makes the folders above its file. */
  public static CommitLock take(Path file, Cancellation cancellation) throws IOException {
    Attempts attempts = RetryPolicy.lock(LONGEST_WAIT).begin(cancellation);
    WaitNotice notice = new WaitNotice("the lock " + file);
    do {
      CommitLock lock = tryToTake(file);
      if (lock != null) {
        return lock;
      }
    } while (attempts.again(notice, holder(file) + " holds it"));
    throw new LoadException(
        ErrorCode.TARGET_LOCKED,
        "another load has held %s for a minute; load again when it has ended".formatted(file));
  }

  /** Who has the lock, as far as its file tells. */
  private static String holder(Path named) {
    try {
      Path file = Disk.parent(named).toRealPath().resolve(Disk.name(named));
      if (!HELD.add(file)) {
        return "another load of this process";
      }
      try (InputStream text = Files.newInputStream(file)) {
        String signature = new String(text.readNBytes(LONGEST_SIGNATURE), US_ASCII).strip();
        return signature.matches("\\d+") ? "process " + signature : "another load";
      } finally {
        HELD.remove(file);
      }
    } catch (IOException e) {
      return "another load";
    }
  }

  /** Writes this process's id over that of any holder that was killed. */
  private static void sign(FileChannel channel) {
    try {
      channel.truncate(0).write(US_ASCII.encode(ProcessHandle.current().pid() + "\n"));
    } catch (IOException e) {
      // The lock holds without it, as it must on a full disk.
    }
  }

  /** Null if another load has it. */
  public static @Nullable CommitLock tryToTake(Path named) throws IOException {
    Path folder = Disk.parent(named);
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      Path file = folder.toRealPath().resolve(Disk.name(named));
      if (!HELD.add(file)) {
        return null;
      }
      CommitLock lock = null;
      try {
        lock = tryToLock(file);
        return lock;
      } finally {
        if (lock == null) {
          HELD.remove(file);
        }
      }
    } catch (NoSuchFileException e) {
      // The last holder has just removed the file or its folder.
      return null;
    }
  }

  /** Whether a load has the lock. Needs no right to write. */
  public static boolean isHeld(Path named) throws IOException {
    Path file = Disk.parent(named).toRealPath().resolve(Disk.name(named));
    if (!HELD.add(file)) {
      return true;
    }
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ)) {
      return channel.tryLock(0, Long.MAX_VALUE, true) == null;
    } catch (NoSuchFileException e) {
      return false;
    } finally {
      HELD.remove(file);
    }
  }

  private static @Nullable CommitLock tryToLock(Path file) throws IOException {
    if (!Files.exists(file)) {
      FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE).close();
    }
    Object before = identity(file);
    FileChannel channel =
        FileChannel.open(file, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
    boolean held = false;
    try {
      // A lock on a file that its last holder has removed keeps nobody out.
      held = channel.tryLock() != null && Objects.equals(before, identity(file));
      if (!held) {
        return null;
      }
      sign(channel);
      return new CommitLock(file, channel);
    } finally {
      if (!held) {
        channel.close();
      }
    }
  }

  private static List<Object> identity(Path file) throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
    return List.of(String.valueOf(attributes.fileKey()), attributes.lastModifiedTime());
  }

  @Override
  public void close() {
    try (channel) {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      // The next holder removes it.
    } finally {
      HELD.remove(file);
    }
  }
}
