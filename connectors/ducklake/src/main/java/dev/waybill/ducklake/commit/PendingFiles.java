package dev.waybill.ducklake.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.LoadException;
import dev.waybill.api.run.ScratchSpace;
import dev.waybill.ducklake.catalog.CatalogAddress;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.ducklake.metadata.LakeStore;
import dev.waybill.ducklake.metadata.OpenLake;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.disk.Permissions;
import dev.waybill.files.io.FilePaths;
import dev.waybill.files.io.StoredFile;
import dev.waybill.kit.file.commit.CommitStatus;
import dev.waybill.kit.file.table.FileLayout;
import dev.waybill.kit.file.table.MarkedFolder;
import dev.waybill.kit.file.table.StagedFile;
import dev.waybill.kit.file.table.TaskArea;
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
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a load's files wait for its commit. Before they move to their places, their paths go into a
 * journal that stays locked while the load lives. So a later load can remove what a killed one
 * left, and nothing else.
 */
public final class PendingFiles {
  private static final Pattern OWN_FILE =
      Pattern.compile(".*/ducklake-[0-9a-f-]{36}(-delete)?\\.parquet");

  private static final Pattern TASKS_FILES = Pattern.compile(".*/ducklake-[0-9a-f-]{36}-");

  // Closing any channel to a file drops this process's lock on it, so never probe one twice.
  private static final Set<String> IN_USE = ConcurrentHashMap.newKeySet();

  private final CatalogAddress address;
  private final String dataPath;
  private final LakeStore store;
  private final Path root;
  private final List<Path> made;
  private final ScratchSpace staging;
  private final String journalPrefix;
  private final Path journal;
  private final Map<Path, String> files = new ConcurrentHashMap<>();
  private final List<String> journalled = new ArrayList<>();
  private final AtomicLong names = new AtomicLong();
  private @Nullable FileChannel lock;

  public PendingFiles(OpenLake lake) {
    address = lake.address();
    store = lake.store();
    dataPath = lake.metadata().dataPath();
    root = root(lake);
    made = Disk.missing(root);
    staging = new ScratchSpace(root, ".waybill-staging-", lake.context().loadId());
    journalPrefix = ".waybill-journal-" + address.identity() + "-";
    journal = root.resolve(journalPrefix + lake.context().loadId());
  }

  /** The local folder in which files wait. */
  public static Path root(OpenLake lake) {
    String dataPath = lake.metadata().dataPath();
    return FilePaths.isRemote(dataPath)
        ? Disk.parent(lake.context().scratch().get())
        : FilePaths.absolute(dataPath);
  }

  /** An unused name, for a file or a folder that waits. */
  public Path newPath() {
    try {
      return staging.make().resolve(names.incrementAndGet() + ".part");
    } catch (IOException e) {
      throw Disk.failure(root, e);
    }
  }

  /** Describes a data file for the catalog, and plans its move unless a task has placed it. */
  public NewFile addDataFile(StagedFile file, String tableFolder, FileLayout layout) {
    // The catalog's spelling of the folder may be relative, and the tasks' never is.
    return file.isPlaced()
        ? listed(file, tableFolder + file.path().substring(absolute(tableFolder).length()))
        : planMove(file, tableFolder + layout.relativePath(file, newName(".parquet")));
  }

  /** The same for a delete file. */
  public NewFile addDeleteFile(StagedFile file, String tableFolder) {
    return planMove(file, tableFolder + newName("-delete.parquet"));
  }

  private static String newName(String ending) {
    return "ducklake-" + LakeStore.newUuid() + ending;
  }

  private NewFile planMove(StagedFile file, String path) {
    files.put(file.localPath(), path);
    return listed(file, path);
  }

  private static NewFile listed(StagedFile file, String path) {
    return new NewFile(
        path,
        file.rows(),
        file.bytes(),
        file.footerBytes(),
        file.stats(),
        file.partition(),
        List.of());
  }

  /**
   * Lets a cluster's tasks put files in a table's folder. The journal has what their names start
   * with.
   */
  public TaskArea taskArea(String tableFolder) {
    String mark = newName("-");
    note(List.of(tableFolder + mark));
    return new MarkedFolder(store.io(), absolute(tableFolder), mark, () -> Disk.parent(newPath()));
  }

  private static String absolute(String folder) {
    return FilePaths.isRemote(folder)
        ? folder
        : FilePaths.asFolder(FilePaths.of(FilePaths.absolute(folder)));
  }

  /** Moves the files to their places. */
  public void publish() {
    if (!files.isEmpty()) {
      note(files.values());
      store.io().putAll(files);
    }
  }

  private synchronized void note(Collection<String> paths) {
    IN_USE.add(journal.getFileName().toString());
    journalled.addAll(paths);
    try {
      if (lock == null) {
        // Locked first and named after, so that no sweep finds it unlocked.
        Path unnamed = newPath();
        lock = Permissions.createPrivateFile(unnamed);
        lock.lock();
        Files.move(unnamed, journal);
      }
      Channels.newOutputStream(lock).write((String.join("\n", paths) + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      throw Disk.failure(root, e);
    }
  }

  /** Removes the files of dead loads. Inside a commit, no earlier one can still be on its way. */
  void sweep(CatalogTransaction catalog) {
    forEachJournal(other -> sweep(other, catalog, true));
  }

  /** Removes what loads left that died after their commit. This needs no commit of our own. */
  public void tidy() {
    staging.sweep();
    forEachJournal(other -> address.read(catalog -> sweep(other, catalog, false)));
  }

  private void forEachJournal(Consumer<Path> action) {
    try (DirectoryStream<Path> journals = Files.newDirectoryStream(root, journalPrefix + "*")) {
      for (Path other : journals) {
        if (IN_USE.add(other.getFileName().toString())) {
          try {
            action.accept(other);
          } finally {
            IN_USE.remove(other.getFileName().toString());
          }
        }
      }
    } catch (IOException e) {
      // Left for the next load.
    }
  }

  /** Returns whether the journal is gone. */
  private boolean sweep(Path other, CatalogTransaction catalog, boolean insideCommit) {
    try (FileChannel channel =
        FileChannel.open(other, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      if (channel.tryLock() == null) {
        return false;
      }
      List<String> paths =
          new String(Channels.newInputStream(channel).readAllBytes(), UTF_8)
              .lines()
              .filter(path -> path.startsWith(dataPath) && !path.contains("/../"))
              .flatMap(this::filesOf)
              .toList();
      Set<String> known = new HashSet<>();
      for (String table : List.of("data_file", "delete_file", "files_scheduled_for_deletion")) {
        catalog.forEach(
            row -> known.add(FilePaths.lastStep(row.getString(1))),
            "SELECT path FROM ducklake_" + table);
      }
      // A commit lists all of its files or none.
      if (paths.stream().noneMatch(path -> known.contains(FilePaths.lastStep(path)))) {
        if (!insideCommit) {
          return false;
        }
        paths.forEach(store.io()::delete);
      }
      return Files.deleteIfExists(other);
    } catch (IOException | LoadException e) {
      return false;
    }
  }

  /** The files that a line of a journal stands for. */
  private Stream<String> filesOf(String line) {
    if (!TASKS_FILES.matcher(line).matches()) {
      return Stream.of(line).filter(OWN_FILE.asMatchPredicate());
    }
    return store.io().uncancellable().list(line.substring(0, line.lastIndexOf('/') + 1)).stream()
        .map(StoredFile::name)
        .filter(path -> FilePaths.lastStep(path).startsWith(FilePaths.lastStep(line)));
  }

  /**
   * Removes the files if they were not committed. If that is not known, they stay with the journal,
   * for the next load to decide. Never throws.
   */
  public synchronized void close(CommitStatus status) {
    try (FileChannel held = lock) {
      if (held != null && status == CommitStatus.NOT_COMMITTED) {
        journalled.stream().flatMap(this::filesOf).forEach(store.io()::delete);
      }
      if (status != CommitStatus.UNKNOWN) {
        Files.deleteIfExists(journal);
      }
    } catch (IOException | LoadException e) {
      // The journal tells the next load.
    }
    IN_USE.remove(journal.getFileName().toString());
    staging.close();
    Disk.removeEmpty(made);
  }
}
