package dev.waybill.engine;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A load's private folder, made on first use. A lock on a file in it marks it as alive, so that a
 * later load can clear what a killed one left without touching a running one's.
 */
public final class ScratchSpace implements AutoCloseable {
  private static final String PREFIX = "waybill-scratch-";
  private static final String LOCK_FILE = "lock";
  // Closing any channel to a file drops this process's lock on it, so never probe our own.
  private static final Set<String> OWN = ConcurrentHashMap.newKeySet();

  private final String prefix;
  private final Path folder;
  private @Nullable FileChannel lock;

  ScratchSpace(Path parent, String loadId) {
    this(parent, PREFIX, loadId);
  }

  /** A space that clears only those dead ones whose names start with the same prefix. */
  public ScratchSpace(Path parent, String prefix, String loadId) {
    this.prefix = prefix;
    this.folder = parent.toAbsolutePath().resolve(prefix + loadId);
  }

  /** The folder, for a caller that has its own words for a failure to make it. */
  public synchronized Path make() throws IOException {
    if (lock == null) {
      create();
    }
    return folder;
  }

  synchronized Path folder() {
    if (lock == null) {
      try {
        create();
      } catch (IOException e) {
        throw LoadException.ofFile(
            ErrorCode.TARGET_FAILED,
            "cannot make the scratch folder " + folder + " (see --temp-dir)",
            e);
      }
    }
    return folder;
  }

  private void create() throws IOException {
    Path parent = requireNonNull(folder.getParent());
    if (!Files.isDirectory(parent)) {
      Files.createDirectories(parent);
    }
    OWN.add(folder.getFileName().toString());
    if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.createDirectory(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    } else {
      Files.createDirectory(folder);
    }
    // Locked first and named after, so that no sweep finds it unlocked.
    Path unnamed = folder.resolve(LOCK_FILE + ".new");
    lock = FileChannel.open(unnamed, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    lock.lock();
    Files.move(unnamed, folder.resolve(LOCK_FILE));
    try (DirectoryStream<Path> siblings = Files.newDirectoryStream(parent, prefix + "*")) {
      for (Path sibling : siblings) {
        if (!OWN.contains(sibling.getFileName().toString()) && isDead(sibling)) {
          deleteQuietly(sibling);
        }
      }
    }
  }

  private static boolean isDead(Path other) {
    try (FileChannel channel =
        FileChannel.open(other.resolve(LOCK_FILE), StandardOpenOption.WRITE)) {
      return channel.tryLock() != null;
    } catch (IOException | OverlappingFileLockException e) {
      return false;
    }
  }

  /** Deletes a folder with its content, as far as that works. */
  public static void deleteQuietly(Path tree) {
    try (Stream<Path> paths = Files.walk(tree)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(path);
      }
    } catch (IOException | UncheckedIOException e) {
      // Left for the next load's sweep.
    }
  }

  @Override
  public synchronized void close() {
    if (lock != null) {
      abandon();
      deleteQuietly(folder);
    }
  }

  /** Leaves the folder as a killed load would. */
  public synchronized void abandon() {
    if (lock != null) {
      try {
        lock.close();
      } catch (IOException e) {
        // The lock ends with the process at the latest.
      }
      OWN.remove(folder.getFileName().toString());
    }
  }
}
