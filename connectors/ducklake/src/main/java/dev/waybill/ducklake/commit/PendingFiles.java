package dev.waybill.ducklake.commit;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.run.ScratchSpace;
import dev.waybill.api.target.CommitOutcome;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.ducklake.metadata.LakeFileNames;
import dev.waybill.ducklake.metadata.OpenLake;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.io.FilePaths;
import dev.waybill.kit.file.table.FileLayout;
import dev.waybill.kit.file.table.MarkedFolder;
import dev.waybill.kit.file.table.StagedFile;
import dev.waybill.kit.file.table.TaskArea;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A commit's new files. They wait in a staging folder, and move to their places just before it. */
public final class PendingFiles {
  private final OpenLake lake;
  private final Path root;
  private final List<Path> madeFolders;
  private final ScratchSpace staging;
  private final FileJournal journal;

  /** The place of each file, by where it was written. */
  private final Map<Path, String> places = new ConcurrentHashMap<>();

  /** Where each file is that has not moved yet, by its place. */
  private final Map<String, Path> waiting = new ConcurrentHashMap<>();

  private final Set<String> published = new HashSet<>();
  private final LakeFileNames fileNames;
  private @Nullable Boolean catalogTakesNewTables;
  private final AtomicLong names = new AtomicLong();

  public PendingFiles(OpenLake lake) {
    this.lake = lake;
    root = root(lake);
    fileNames = lake.fileNames();
    madeFolders = Disk.missing(root);
    staging = new ScratchSpace(root, ".waybill-staging-", lake.context().loadId());
    journal = new FileJournal(lake, root);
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
        : planMove(file, tableFolder + layout.relativePath(file, fileNames.newDataFile()));
  }

  /** The same for a file that goes straight into a folder. */
  public NewFile addDataFile(StagedFile file, String folder) {
    return planMove(file, folder + fileNames.newDataFile());
  }

  /** The same for a delete file. */
  public NewFile addDeleteFile(StagedFile file, String tableFolder) {
    return planMove(file, tableFolder + fileNames.newDeleteFile());
  }

  /** A write that starts over adds the same file again. */
  private NewFile planMove(StagedFile file, String path) {
    if (places.putIfAbsent(file.localPath(), path) == null) {
      waiting.put(path, file.localPath());
    }
    return listed(file, requireNonNull(places.get(file.localPath())));
  }

  /** Null once it is in its place. */
  @Nullable Path waitingAt(NewFile file) {
    return waiting.get(file.path());
  }

  /** Whether rows may stay in the catalog in place of a file. */
  public synchronized boolean catalogTakesNewTables() {
    if (catalogTakesNewTables == null) {
      catalogTakesNewTables = lake.address().takesNewTables();
    }
    return catalogTakesNewTables;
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

  /** Lets a cluster's tasks put files in a table's folder. */
  public TaskArea taskArea(String tableFolder) {
    String mark = fileNames.newTaskPrefix();
    journal.add(List.of(tableFolder + mark), this::newPath);
    return new MarkedFolder(
        lake.store().io(), absolute(tableFolder), mark, () -> Disk.parent(newPath()));
  }

  private static String absolute(String folder) {
    return FilePaths.isRemote(folder)
        ? folder
        : FilePaths.asFolder(FilePaths.of(FilePaths.absolute(folder)));
  }

  /**
   * Moves these files to their places, and deletes those of an earlier attempt that are none of
   * them.
   */
  void publishOnly(List<NewFile> files) {
    Set<String> wanted = files.stream().map(NewFile::path).collect(Collectors.toSet());
    published.stream().filter(path -> !wanted.contains(path)).forEach(lake.store().io()::delete);
    published.retainAll(wanted);
    Map<Path, String> moves = new HashMap<>();
    for (String path : wanted) {
      Optional.ofNullable(waiting.remove(path)).ifPresent(file -> moves.put(file, path));
    }
    if (!moves.isEmpty()) {
      journal.add(moves.values(), this::newPath);
      published.addAll(moves.values());
      lake.store().io().putAll(moves);
    }
  }

  /** As {@link FileJournal#sweep(CatalogTransaction)}. */
  public List<String> sweep(CatalogTransaction catalog) {
    return journal.sweep(catalog);
  }

  /** Whether another load has a journal on this machine, be it alive or dead. */
  public boolean seesOtherLoads() {
    return journal.seesOthers();
  }

  /** As {@link FileJournal#listedByOthers}. */
  public Predicate<String> ofOtherLoads(boolean mayDeleteNotes) {
    return journal.listedByOthers(mayDeleteNotes);
  }

  /** Removes what it can of that without a commit, for a load that may find nothing to do. */
  public void tidy() {
    staging.sweep();
    journal.sweepCommitted(lake.address());
  }

  /** Removes the staging folder, and the placed files if they were not committed. Never throws. */
  public void close(CommitOutcome outcome) {
    journal.close(outcome);
    staging.close();
    Disk.removeEmpty(madeFolders);
  }
}
