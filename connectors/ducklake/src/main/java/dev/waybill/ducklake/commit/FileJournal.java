package dev.waybill.ducklake.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.LoadException;
import dev.waybill.api.target.CommitOutcome;
import dev.waybill.ducklake.catalog.CatalogAddress;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.ducklake.metadata.OpenLake;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.disk.Permissions;
import dev.waybill.files.io.FileIo;
import dev.waybill.files.io.FilePaths;
import dev.waybill.files.io.StoredFile;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lists the files that a load puts in a lake's folders, before it does so. The journal stays locked
 * while its load lives. So a later load can remove what a killed one left, and nothing else.
 *
 * <p>A line is a file's path, or the start of the paths of all files that a cluster's tasks write.
 */
final class FileJournal {
  private static final Pattern OWN_FILE =
      Pattern.compile(".*/ducklake-[0-9a-f-]{36}(-delete)?\\.parquet");

  private static final Pattern TASKS_FILES = Pattern.compile(".*/ducklake-[0-9a-f-]{36}-");

  // Closing any channel to a file drops this process's lock on it, so never probe one twice.
  private static final Set<String> IN_USE = ConcurrentHashMap.newKeySet();

  private final String dataPath;
  private final FileIo io;
  private final Path root;
  private final String prefix;
  private final Path file;
  private final List<String> lines = new ArrayList<>();
  private @Nullable FileChannel lock;

  FileJournal(OpenLake lake, Path root) {
    this.root = root;
    dataPath = lake.metadata().dataPath();
    io = lake.store().io();
    prefix = ".waybill-journal-" + lake.address().identity() + "-";
    file = root.resolve(prefix + lake.context().loadId());
  }

  /**
   * Adds lines.
   *
   * @param unusedPath gives a name on the journal's disk, under which the first call creates it
   */
  synchronized void add(Collection<String> paths, Supplier<Path> unusedPath) {
    IN_USE.add(Disk.name(file));
    lines.addAll(paths);
    try {
      if (lock == null) {
        // It is locked before it gets its name, so that no sweep finds it unlocked.
        Path unnamed = unusedPath.get();
        lock = Permissions.createPrivateFile(unnamed);
        lock.lock();
        Files.move(unnamed, file);
      }
      Channels.newOutputStream(lock).write((String.join("\n", paths) + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      throw Disk.failure(root, e);
    }
  }

  /**
   * Removes the journals of dead loads, and their files unless they were committed.
   *
   * @param catalog holds the write lock, so that no dead load's commit can still be on its way
   */
  void sweep(CatalogTransaction catalog) {
    forEachOther(other -> sweep(other, catalog, true));
  }

  /** Removes only the journals of loads that died after their commit, which needs no write lock. */
  void sweepCommitted(CatalogAddress address) {
    forEachOther(other -> address.read(catalog -> sweep(other, catalog, false)));
  }

  private void forEachOther(Consumer<Path> action) {
    try (DirectoryStream<Path> journals = Files.newDirectoryStream(root, prefix + "*")) {
      for (Path other : journals) {
        if (IN_USE.add(Disk.name(other))) {
          try {
            action.accept(other);
          } finally {
            IN_USE.remove(Disk.name(other));
          }
        }
      }
    } catch (IOException e) {
      // They are left for the next load.
    }
  }

  /**
   * Returns whether the journal is gone. A failure of the catalog is thrown, since it may have
   * ended the transaction.
   */
  private boolean sweep(Path other, CatalogTransaction catalog, boolean mayDeleteFiles) {
    try (FileChannel channel =
        FileChannel.open(other, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      if (channel.tryLock() == null) {
        return false;
      }
      List<String> paths =
          filesOf(
              new String(Channels.newInputStream(channel).readAllBytes(), UTF_8)
                  .lines()
                  .filter(path -> path.startsWith(dataPath) && !path.contains("/../"))
                  .toList());
      if (!isCommitted(paths, catalog)) {
        if (!mayDeleteFiles) {
          return false;
        }
        delete(paths);
      }
      return Files.deleteIfExists(other);
    } catch (IOException e) {
      return false;
    }
  }

  /** A commit lists all of its files or none. */
  private static boolean isCommitted(List<String> paths, CatalogTransaction catalog) {
    Set<String> known = new HashSet<>();
    for (String table : List.of("data_file", "delete_file", "files_scheduled_for_deletion")) {
      catalog.forEach(
          row -> known.add(FilePaths.lastStep(row.getString(1))),
          "SELECT path FROM ducklake_" + table);
    }
    return paths.stream().map(FilePaths::lastStep).anyMatch(known::contains);
  }

  private List<String> filesOf(List<String> someLines) throws IOException {
    try {
      return someLines.stream().flatMap(this::filesOf).toList();
    } catch (LoadException e) {
      throw new IOException(e);
    }
  }

  private Stream<String> filesOf(String line) {
    if (!TASKS_FILES.matcher(line).matches()) {
      return Stream.of(line).filter(OWN_FILE.asMatchPredicate());
    }
    return io.uncancellable().list(line.substring(0, line.lastIndexOf('/') + 1)).stream()
        .map(StoredFile::name)
        .filter(path -> FilePaths.lastStep(path).startsWith(FilePaths.lastStep(line)));
  }

  private void delete(List<String> paths) throws IOException {
    try {
      paths.forEach(io::delete);
    } catch (LoadException e) {
      throw new IOException(e);
    }
  }

  /**
   * Removes the files if they were not committed. If that is not known, they stay with the journal,
   * for the next load to decide. Never throws.
   */
  synchronized void close(CommitOutcome outcome) {
    try (FileChannel held = lock) {
      if (held != null && outcome == CommitOutcome.NOT_COMMITTED) {
        delete(filesOf(lines));
      }
      if (outcome != CommitOutcome.UNKNOWN) {
        Files.deleteIfExists(file);
      }
    } catch (IOException e) {
      // The journal tells the next load.
    }
    IN_USE.remove(Disk.name(file));
  }
}
