package dev.waybill.kit.file.resume;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.run.ScratchSpace;
import dev.waybill.files.disk.CommitLock;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.disk.Permissions;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The folder of one table's kept splits, locked for this load. No commit can remove it atomically,
 * so it names the load that is about to publish it: once the history has that load, it is spent.
 */
final class KeptFolder implements AutoCloseable {
  static final String HEADING = "heading";
  static final String PUBLISHER = "publisher";
  private static final String LOCK = ".lock";

  private interface DiskWork<T> {
    T run() throws IOException;
  }

  private final Path folder;
  private final CommitLock lock;

  private KeptFolder(Path folder, CommitLock lock) {
    this.folder = folder;
    this.lock = lock;
  }

  private static <T> T onDisk(Path folder, DiskWork<T> work) {
    try {
      return work.run();
    } catch (IOException e) {
      throw Disk.failure(folder, e);
    }
  }

  /** Null if a running load has it. */
  static @Nullable KeptFolder claim(Path folder) {
    try {
      if (isForeign(folder)) {
        throw new LoadException(
            ErrorCode.ACCESS_DENIED,
            "cannot keep splits in %s, which is a link or another user's; have it removed, or name another --temp-dir if it is in there"
                .formatted(Texts.printable(folder.toString())));
      }
      CommitLock lock = CommitLock.tryToTake(Path.of(folder + LOCK));
      if (lock == null) {
        return null;
      }
      Permissions.makePrivateIfOwn(folder);
      return new KeptFolder(folder, lock);
    } catch (IOException e) {
      throw Disk.failure(folder, e);
    }
  }

  /** Anybody can foretell a folder's name, and could then read its rows or supply others. */
  private static boolean isForeign(Path folder) throws IOException {
    return Files.isSymbolicLink(folder) || Permissions.isAnotherUsers(folder);
  }

  /** Removes a folder, unless a running load has it. */
  static void discard(Path folder) {
    try (KeptFolder kept = Files.exists(folder) ? claim(folder) : null) {
      if (kept != null) {
        kept.clear();
      }
    } catch (LoadException e) {
      // It is in no reader's way.
    }
  }

  /** Removes the folders that are spent. */
  static void sweep(KeptFolders folders, Predicate<String> isInHistory) {
    try (DirectoryStream<Path> found =
        Files.newDirectoryStream(folders.root(), folders.prefix() + "*")) {
      for (Path path : found) {
        Path folder = Path.of(path.toString().replaceFirst("\\.lock$", ""));
        boolean unfinished =
            Files.exists(folder.resolve(HEADING)) && !Files.exists(folder.resolve(PUBLISHER));
        try (KeptFolder kept = unfinished || isForeign(folder) ? null : claim(folder)) {
          if (kept != null) {
            kept.clearIfSpent(isInHistory);
          }
        }
      }
    } catch (IOException | LoadException e) {
      // There are none, or they are left for the next load.
    }
  }

  void clearIfSpent(Predicate<String> isInHistory) {
    String publisher = read(PUBLISHER);
    if (!Files.exists(path(HEADING)) || (publisher != null && isInHistory.test(publisher))) {
      clear();
    }
  }

  Path path(String name) {
    return folder.resolve(name);
  }

  List<String> names() {
    return Files.exists(folder)
        ? onDisk(folder, () -> Disk.children(folder)).stream().map(Disk::name).toList()
        : List.of();
  }

  @Nullable String read(String name) {
    return Files.exists(path(name)) ? onDisk(folder, () -> Files.readString(path(name))) : null;
  }

  /** Makes the folder anew. It fails if somebody else has just taken the name. */
  void create() {
    clear();
    try {
      Files.createDirectories(Disk.parent(folder));
      ScratchSpace.createPrivateFolder(folder);
    } catch (IOException e) {
      throw Disk.failure(folder, e);
    }
  }

  /** Stores a text wholly or not at all, and on the disk. */
  synchronized void write(String name, String text) {
    try {

      add(Files.writeString(path("unfinished"), text), name);
      Disk.sync(folder);
    } catch (IOException e) {
      throw Disk.failure(folder, e);
    }
  }

  void add(Path file, String name) {
    try {
      Disk.sync(file);
      Files.move(file, path(name), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw Disk.failure(folder, e);
    }
  }

  /** The heading goes first, as nothing counts without it. */
  void clear() {
    onDisk(folder, () -> Files.deleteIfExists(path(HEADING)));
    ScratchSpace.deleteQuietly(folder);
    onDisk(folder, () -> Files.deleteIfExists(folder));
  }

  @Override
  public void close() {
    lock.close();
  }
}
