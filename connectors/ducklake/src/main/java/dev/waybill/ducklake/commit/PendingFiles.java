package dev.waybill.ducklake.commit;

import dev.waybill.api.run.ScratchSpace;
import dev.waybill.api.target.CommitOutcome;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.ducklake.metadata.LakeStore;
import dev.waybill.ducklake.metadata.OpenLake;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.io.FilePaths;
import dev.waybill.kit.file.table.FileLayout;
import dev.waybill.kit.file.table.MarkedFolder;
import dev.waybill.kit.file.table.StagedFile;
import dev.waybill.kit.file.table.TaskArea;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** A commit's new files. They wait in a staging folder, and move to their places just before it. */
public final class PendingFiles {
  private final OpenLake lake;
  private final Path root;
  private final List<Path> madeFolders;
  private final ScratchSpace staging;
  private final FileJournal journal;
  private final Map<Path, String> files = new ConcurrentHashMap<>();
  private final AtomicLong names = new AtomicLong();

  public PendingFiles(OpenLake lake) {
    this.lake = lake;
    root = root(lake);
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

  /** Lets a cluster's tasks put files in a table's folder. */
  public TaskArea taskArea(String tableFolder) {
    String mark = newName("-");
    journal.add(List.of(tableFolder + mark), this::newPath);
    return new MarkedFolder(
        lake.store().io(), absolute(tableFolder), mark, () -> Disk.parent(newPath()));
  }

  private static String absolute(String folder) {
    return FilePaths.isRemote(folder)
        ? folder
        : FilePaths.asFolder(FilePaths.of(FilePaths.absolute(folder)));
  }

  /** Moves the files to their places. */
  public void publish() {
    if (!files.isEmpty()) {
      journal.add(files.values(), this::newPath);
      lake.store().io().putAll(files);
    }
  }

  /** Removes what dead loads have left. Called inside a commit. */
  void sweep(CatalogTransaction catalog) {
    journal.sweep(catalog);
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
