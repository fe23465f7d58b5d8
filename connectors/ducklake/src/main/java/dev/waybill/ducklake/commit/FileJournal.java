package dev.waybill.ducklake.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.target.CommitOutcome;
import dev.waybill.ducklake.catalog.CatalogAddress;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.ducklake.metadata.LakeFileNames;
import dev.waybill.ducklake.metadata.OpenLake;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.disk.Permissions;
import dev.waybill.files.io.FileIo;
import dev.waybill.files.io.FilePaths;
import dev.waybill.files.io.StoredFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lists the files that a load puts in a lake's folders, before it does so. The journal stays locked
 * while its load lives. So a later load can remove what a killed one left, and nothing else.
 *
 * <p>If the files go to an object store, so does a copy of the journal, for a cleanup on another
 * machine to see. A line is a file's path, or the start of the paths of all files that a cluster's
 * tasks write.
 */
final class FileJournal {
  private static final String PREFIX = ".waybill-journal-";

  /** Nothing tells whether the load of a copy in a store is alive, so it counts for this long. */
  private static final Duration LONGEST_LOAD = Duration.ofDays(7);

  // Closing any channel to a file drops this process's lock on it, so its own are never opened.
  private static final Map<String, FileJournal> OWN = new ConcurrentHashMap<>();
  private static final Object OPENING = new Object();

  private final String dataPath;
  private final FileIo io;
  private final Path root;
  private final String prefix;
  private final Path file;
  private final List<String> lines = new CopyOnWriteArrayList<>();
  private @Nullable FileChannel lock;

  FileJournal(OpenLake lake, Path root) {
    this.root = root;
    dataPath = lake.metadata().dataPath();
    io = lake.store().io();
    prefix = PREFIX + lake.address().identity() + "-";
    file = root.resolve(prefix + lake.context().loadId());
  }

  /**
   * Adds lines.
   *
   * @param unusedPath gives a name on the journal's disk, under which the first call creates it
   */
  synchronized void add(Collection<String> paths, Supplier<Path> unusedPath) {
    OWN.put(Disk.name(file), this);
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
      if (FilePaths.isRemote(dataPath)) {
        io.put(Files.write(unusedPath.get(), lines), dataPath + Disk.name(file));
      }
    } catch (IOException e) {
      throw Disk.failure(root, e);
    }
  }

  /**
   * Removes the journals of dead loads, and their files unless they were committed.
   *
   * @param catalog holds the write lock, so that no dead load's commit can still be on its way
   * @return the files that it has deleted
   */
  List<String> sweep(CatalogTransaction catalog) {
    return others().stream().flatMap(other -> sweep(other, catalog, true).stream()).toList();
  }

  /** Removes only the journals of loads that died after their commit, which needs no write lock. */
  void sweepCommitted(CatalogAddress address) {
    others().forEach(other -> address.read(catalog -> sweep(other, catalog, false)));
  }

  boolean seesOthers() {
    return !others().isEmpty();
  }

  private List<Path> others() {
    List<Path> others = new ArrayList<>();
    try (DirectoryStream<Path> journals = Files.newDirectoryStream(root, prefix + "*")) {
      journals.forEach(others::add);
    } catch (IOException e) {
      // They are left for the next load.
    }
    others.removeIf(other -> OWN.containsKey(Disk.name(other)));
    return others;
  }

  /**
   * Tells the files that any journal lists now. A file that was there before this call, and is in
   * none, is either in the catalog by now or never will be.
   */
  Predicate<String> listedByOthers(boolean mayDeleteNotes) {
    Set<String> names = new HashSet<>();
    for (StoredFile other : io.children(dataPath).files()) {
      Instant written = other.modified();
      if (!FilePaths.lastStep(other.name()).startsWith(PREFIX)) {
        continue;
      }
      if (!other.isRemote()
          || written == null
          || written.isAfter(Instant.now().minus(LONGEST_LOAD))) {
        linesOf(other).forEach(line -> names.add(FilePaths.lastStep(line)));
      } else if (mayDeleteNotes) {
        io.delete(FilePaths.within(dataPath, other.name()));
      }
    }
    List<String> prefixes = names.stream().filter(LakeFileNames::isTaskPrefix).toList();
    return path ->
        names.contains(FilePaths.lastStep(path))
            || prefixes.stream().anyMatch(FilePaths.lastStep(path)::startsWith);
  }

  private List<String> linesOf(StoredFile journal) {
    FileJournal own = OWN.get(FilePaths.lastStep(journal.name()));
    if (own != null) {
      return own.lines;
    }
    synchronized (OPENING) {
      // It may have grown since it was listed, or gone.
      StoredFile now = io.stat(FilePaths.within(dataPath, journal.name()));
      if (now == null) {
        return List.of();
      }
      try (InputStream bytes = now.open()) {
        return new String(bytes.readAllBytes(), UTF_8).lines().toList();
      } catch (IOException | LoadException e) {
        StoredFile later = io.stat(FilePaths.within(dataPath, journal.name()));
        if (later == null || !later.version().equals(now.version())) {
          return linesOf(journal);
        }
        throw new LoadException(
            ErrorCode.ACCESS_DENIED,
            "cannot read %s, which lists the files of a load that may be running; clean up as its user, or when it has ended"
                .formatted(Texts.printable(journal.name())),
            e);
      }
    }
  }

  /**
   * Returns the files that it has deleted. A failure of the catalog is thrown, since it may have
   * ended the transaction.
   */
  private List<String> sweep(Path other, CatalogTransaction catalog, boolean mayDeleteFiles) {
    synchronized (OPENING) {
      try (FileChannel channel =
          FileChannel.open(other, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
        if (channel.tryLock() == null) {
          return List.of();
        }
        List<String> paths =
            filesOf(
                new String(Channels.newInputStream(channel).readAllBytes(), UTF_8)
                    .lines()
                    .filter(path -> path.startsWith(dataPath) && !path.contains("/../"))
                    .toList());
        // A commit lists all of its files, but for those of attempts that it gave up, or none.
        Set<String> known = OwnedFiles.names(catalog);
        List<String> left =
            paths.stream().filter(path -> !known.contains(FilePaths.lastStep(path))).toList();
        if (!mayDeleteFiles && !left.isEmpty() && left.size() == paths.size()) {
          return List.of();
        }
        delete(left);
        remove(other);
        return left;
      } catch (IOException e) {
        return List.of();
      }
    }
  }

  private void remove(Path journal) throws IOException {
    if (FilePaths.isRemote(dataPath)) {
      delete(List.of(dataPath + Disk.name(journal)));
    }
    Files.deleteIfExists(journal);
  }

  private List<String> filesOf(List<String> someLines) throws IOException {
    try {
      return someLines.stream().flatMap(this::filesOf).toList();
    } catch (LoadException e) {
      throw new IOException(e);
    }
  }

  private Stream<String> filesOf(String line) {
    if (!LakeFileNames.isTaskPrefix(line)) {
      return Stream.of(line).filter(LakeFileNames::isOfALake);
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
      if (held != null && outcome != CommitOutcome.UNKNOWN) {
        remove(file);
      }
    } catch (IOException e) {
      // The journal tells the next load.
    }
    OWN.remove(Disk.name(file));
  }
}
