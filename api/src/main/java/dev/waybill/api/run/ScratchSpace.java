package dev.waybill.api.run;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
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
  private static final String UNNAMED_LOCK_FILE = "lock.new";
  private static final int MOST_TRIES = 5;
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
    for (int tries = 1; lock == null; tries++) {
      try {
        lock = makeLocked();
      } catch (NoSuchFileException e) {
        // Another load's sweep took the folder, which had no lock yet.
        if (tries == MOST_TRIES) {
          throw e;
        }
        removeIfBare(folder);
      }
    }
    sweep();
  }

  private FileChannel makeLocked() throws IOException {
    createPrivateFolder(folder);
    // Locked first and named after, so that no sweep finds it unlocked.
    Path unnamed = folder.resolve(UNNAMED_LOCK_FILE);
    FileChannel channel =
        FileChannel.open(unnamed, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    try {
      channel.lock();
      Files.move(unnamed, folder.resolve(LOCK_FILE));
      return channel;
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  /** Removes the folders of dead loads, also of those killed while making or removing theirs. */
  public void sweep() {
    try (DirectoryStream<Path> siblings =
        Files.newDirectoryStream(requireNonNull(folder.getParent()), prefix + "*")) {
      for (Path sibling : siblings) {
        if (OWN.contains(sibling.getFileName().toString())
            || !Files.isDirectory(sibling, LinkOption.NOFOLLOW_LINKS)) {
          continue;
        }
        if (isDead(sibling)) {
          remove(sibling);
        } else {
          removeIfBare(sibling);
        }
      }
    } catch (IOException e) {
      // There are none, or they are left for the next load.
    }
  }

  /** The lock goes last: without it, only a bare folder is known to be dead. */
  private static void remove(Path space) {
    try (DirectoryStream<Path> content =
        Files.newDirectoryStream(space, path -> !path.endsWith(LOCK_FILE))) {
      content.forEach(ScratchSpace::deleteQuietly);
    } catch (IOException e) {
      return;
    }
    deleteQuietly(space);
  }

  private static void removeIfBare(Path space) {
    try {
      Files.deleteIfExists(space.resolve(UNNAMED_LOCK_FILE));
      Files.delete(space);
    } catch (IOException e) {
      // It has a lock, and so a running load.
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
      remove(folder);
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

  /** Makes a folder that only its owner can enter. */
  public static void createPrivateFolder(Path folder) throws IOException {
    if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.createDirectory(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    } else {
      Files.createDirectory(folder);
    }
  }
}
