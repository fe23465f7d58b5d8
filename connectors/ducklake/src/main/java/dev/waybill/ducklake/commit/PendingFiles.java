package dev.waybill.ducklake.commit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.run.ScratchSpace;
import dev.waybill.ducklake.catalog.CatalogAddress;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.LakeStore;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.disk.Permissions;
import dev.waybill.files.io.FilePaths;
import dev.waybill.files.io.StoredFile;
import dev.waybill.files.table.TaskFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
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
public final class PendingFiles implements FilePlacement {
  private static final Pattern OWN_FILE =
      Pattern.compile(".*/ducklake-[0-9a-f-]{36}(-delete)?\\.parquet");

  private static final Pattern TASKS_FILES = Pattern.compile(".*/ducklake-[0-9a-f-]{36}-");

  // Closing any channel to a file drops this process's lock on it, so never probe one twice.
  private static final Set<String> IN_USE = ConcurrentHashMap.newKeySet();

  private final String dataPath;
  private final LakeStore store;
  private final Path root;
  private final List<Path> made;
  private final ScratchSpace staging;
  private final String journalPrefix;
  private final Path journal;
  private final Map<Path, String> files = new ConcurrentHashMap<>();
  private final List<Runnable> discards = new ArrayList<>();
  private final AtomicLong names = new AtomicLong();
  private @Nullable FileChannel lock;
  private boolean mayBeCommitted;
  private boolean committed;

  public PendingFiles(
      LakeMetadata metadata, CatalogAddress address, LakeStore store, LoadContext context) {
    this.store = store;
    dataPath = metadata.dataPath();
    root = root(metadata, context);
    made = Disk.missing(root);
    staging = new ScratchSpace(root, ".waybill-staging-", context.loadId());
    journalPrefix = ".waybill-journal-" + address.identity() + "-";
    journal = root.resolve(journalPrefix + context.loadId());
  }

  /** The local folder in which files wait. */
  public static Path root(LakeMetadata metadata, LoadContext context) {
    String dataPath = metadata.dataPath();
    return FilePaths.isRemote(dataPath)
        ? requireNonNull(context.scratch().get().getParent())
        : FilePaths.absolute(dataPath);
  }

  @Override
  public Path newName() {
    try {
      return staging.make().resolve(names.incrementAndGet() + ".part");
    } catch (IOException e) {
      throw Disk.failure(root, e);
    }
  }

  @Override
  public String place(Path staged, String folder, String suffix) {
    String path = folder + "ducklake-" + LakeStore.newUuid() + suffix + ".parquet";
    files.put(staged, path);
    return path;
  }

  /**
   * Lets a cluster's tasks put files in a table's folder. The journal has what their names start
   * with.
   */
  public TaskFolder share(String folder, LoadContext context) {
    String mark = "ducklake-" + LakeStore.newUuid() + "-";
    note(List.of(folder + mark));
    TaskFolder shared =
        FilePaths.isRemote(folder)
            ? TaskFolder.in(store.io().bucket(folder), folder, mark)
            : TaskFolder.onDisk(folder, requireNonNull(newName().getParent()), mark);
    discards.add(() -> shared.discard(context));
    return shared;
  }

  public void publish() {
    if (!files.isEmpty()) {
      note(files.values());
      store.io().putAll(files);
    }
  }

  private void note(Collection<String> paths) {
    IN_USE.add(journal.getFileName().toString());
    try {
      if (lock == null) {
        // Locked first and named after, so that no sweep finds it unlocked.
        Path unnamed = newName();
        lock = Permissions.createPrivateFile(unnamed);
        lock.lock();
        Files.move(unnamed, journal);
      }
      Channels.newOutputStream(lock).write((String.join("\n", paths) + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      throw Disk.failure(root, e);
    }
  }

  /** Notes that the files must stay, and whether that is certain. */
  public void keep(boolean certain) {
    mayBeCommitted = true;
    committed = certain;
  }

  /** Removes the files of dead loads. Inside a commit, no earlier one can still be on its way. */
  void sweep(CatalogTransaction catalog) {
    forEachJournal(other -> sweep(other, catalog, true));
  }

  /** Removes what loads left that died after their commit. This needs no commit of our own. */
  public void tidy(CatalogAddress address) {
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
            row -> known.add(name(row.getString(1))), "SELECT path FROM ducklake_" + table);
      }
      // A commit lists all of its files or none.
      if (paths.stream().noneMatch(path -> known.contains(name(path)))) {
        if (!insideCommit) {
          return false;
        }
        delete(paths);
      }
      return Files.deleteIfExists(other);
    } catch (IOException | UncheckedIOException e) {
      return false;
    }
  }

  /** The files that a line of a journal stands for. */
  private Stream<String> filesOf(String line) {
    if (!TASKS_FILES.matcher(line).matches()) {
      return Stream.of(line).filter(OWN_FILE.asMatchPredicate());
    }
    try {
      return store.io().list(line.substring(0, line.lastIndexOf('/') + 1)).stream()
          .map(StoredFile::name)
          .filter(path -> name(path).startsWith(name(line)));
    } catch (LoadException e) {
      throw new UncheckedIOException(new IOException(e));
    }
  }

  private static String name(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  private void delete(Collection<String> paths) throws IOException {
    try {
      for (String path : paths) {
        store.io().delete(path);
      }
    } catch (LoadException e) {
      throw new IOException(e);
    }
  }

  @Override
  public void close() {
    try (FileChannel held = lock) {
      if (held != null && !mayBeCommitted) {
        delete(files.values());
        discards.forEach(Runnable::run);
      }
      if (committed || !mayBeCommitted) {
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
