package dev.waybill.folder;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.legacy.SharedStage;
import dev.waybill.api.run.ScratchSpace;
import dev.waybill.api.target.TablePlan;
import dev.waybill.files.commit.CommittedView;
import dev.waybill.files.commit.Journal;
import dev.waybill.files.disk.CommitLock;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.disk.FolderNames;
import dev.waybill.folder.FolderTables.Planned;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.SqlScan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A load into a local folder. Its files wait under {@code _waybill/}, on the same file system, and
 * are published by renames that the {@link Journal} can undo.
 */
final class FolderTransaction implements FolderLoad {

  private record Staged(TableName name, TableFolder folder, PartsStage stage) {}

  private final Path root;
  private final Map<TableName, Planned<TableFolder>> tables;
  private final ParquetEncoding encoding;
  private final Mode mode;
  private final LoadContext context;
  private final int maxTables;
  private final Journal journal;
  private final List<Path> made;
  private final ScratchSpace scratch;
  private final Path staging;
  private final Queue<Staged> staged = new ConcurrentLinkedQueue<>();
  private final AtomicInteger stages = new AtomicInteger();
  private boolean neededForUndo;

  FolderTransaction(
      Path root,
      Map<TableName, Planned<TableFolder>> tables,
      ParquetEncoding encoding,
      Mode mode,
      LoadContext context) {
    this.root = root;
    this.tables = tables;
    this.encoding = encoding;
    this.mode = mode;
    this.context = context;
    maxTables =
        PartsStage.fitThreads(
            DuckDb.of(context), tables.values().stream().map(Planned::stored).toList());
    journal = new Journal(root);
    made = Disk.missing(root);
    scratch = new ScratchSpace(root.resolve(Journal.FOLDER), "load-", context.loadId());
    // Making the staging folder sweeps those of dead loads, which may hold old data until undone.
    try (CommitLock lock = journal.lock(context.cancellation())) {
      journal.undo();
      staging = scratch.make();
    } catch (IOException e) {
      close();
      throw Disk.failure(root, e);
    }
  }

  @Override
  public int maxTables() {
    return maxTables;
  }

  @Override
  public SharedStage share(TablePlan plan) {
    Path folder = requireNonNull(tables.get(plan.request().name())).folder().path();
    return new SharedFolderStage(stage(plan), encoding, staging, folder.toString());
  }

  @Override
  public PartsStage stage(TablePlan plan) {
    TableName name = plan.request().name();
    Planned<TableFolder> table = requireNonNull(tables.get(name));
    PartsStage stage =
        new PartsStage(
            DuckDb.of(context),
            plan,
            table.stored(),
            encoding,
            staging.resolve(stages.incrementAndGet() + ".part"),
            table.folder().path().toString());
    stage.replace(table.oldRows());
    staged.add(new Staged(name, table.folder(), stage));
    return stage;
  }

  @Override
  public void commit() {
    try {
      syncAll(
          staged.stream()
              .flatMap(table -> table.stage().parts().stream())
              .map(Part::file)
              .toList());
      try (CommitLock lock = journal.lock(context.cancellation())) {
        journal.undo();
        Renames renames = new Renames(Files.createDirectory(staging.resolve("old")));
        for (Staged table : staged) {
          TableFolder now = requireUnchanged(table);
          if (mode == Mode.REPLACE && !now.files().isEmpty()) {
            renames.retire(now.path());
          }
        }
        Path tree = arrange();
        renames.merge(tree, root);
        publish(renames.moves());
      }
    } catch (IOException e) {
      throw Disk.failure(root, e);
    }
  }

  /** Appends may overtake each other. Any other change could make this load lose rows. */
  private TableFolder requireUnchanged(Staged table) throws IOException {
    TableFolder before = table.folder();
    TableFolder now = TableFolder.list(before.path(), new CommittedView(context.cancellation()));
    boolean appends = mode == Mode.APPEND && !before.files().isEmpty();
    if (appends
        ? !Set.copyOf(now.files()).containsAll(before.files())
        : !now.files().equals(before.files())) {
      throw Disk.changedMeanwhile("table " + table.name());
    }
    return now;
  }

  /** Gives the files their final names, in a tree that mirrors the target's. */
  private Path arrange() throws IOException {
    Path tree = Files.createDirectory(staging.resolve("new"));
    Set<Path> folders = new HashSet<>(List.of(staging, tree));
    for (Staged table : staged) {
      PartsStage stage = table.stage();
      if (mode == Mode.APPEND && stage.rows() == 0 && !table.folder().files().isEmpty()) {
        continue;
      }
      List<Path> places = places(table);
      TablePermissions permissions = new TablePermissions(table.folder());
      for (int i = 0; i < places.size(); i++) {
        Path place = tree.resolve(root.relativize(places.get(i)));
        Path folder = Disk.parent(place);
        if (!folders.contains(folder)) {
          folders.addAll(Disk.missing(folder));
          Files.createDirectories(folder);
        }
        Files.move(stage.parts().get(i).file(), place);
        permissions.giveTo(place, places.get(i));
      }
    }
    made.forEach(folder -> folders.add(Disk.parent(folder)));
    syncAll(folders);
    return tree;
  }

  /** Where the commit puts each part. */
  private List<Path> places(Staged table) {
    List<Path> places = new ArrayList<>();
    for (Part part : table.stage().parts()) {
      Path folder = table.folder().path();
      for (String step : part.folders(table.stage().table())) {
        folder = folder.resolve(step);
      }
      places.add(folder.resolve(FolderNames.part(context.loadId(), places.size())));
    }
    return places;
  }

  @Override
  public Written written(TableName name) {
    Staged table =
        staged.stream().filter(each -> each.name().equals(name)).findFirst().orElseThrow();
    StoredTable stored = table.stage().table();
    List<Part> parts = table.stage().parts();
    List<String> files = places(table).stream().map(Path::toString).toList();
    return new Written(
        stored,
        files,
        encoding.read(files, parts, stored),
        SqlScan.of(stored.columns(), encoding.read(parts, stored)),
        table.stage().rows());
  }

  /** Side by side, as each waits for the disk. */
  private void syncAll(Collection<Path> paths) throws IOException {
    List<Callable<Path>> tasks = new ArrayList<>();
    for (Path path : paths) {
      tasks.add(
          () -> {
            Disk.sync(path);
            return path;
          });
    }
    try {
      for (Future<Path> task : context.workers().invokeAll(tasks)) {
        task.get();
      }
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new LoadException(ErrorCode.CANCELLED, "interrupted; nothing was loaded", e);
    }
  }

  private void publish(List<Journal.Move> moves) throws IOException {
    neededForUndo = true;
    boolean ending = false;
    try {
      journal.begin(moves, staging);
      for (Journal.Move move : moves) {
        Files.move(move.from(), move.to(), StandardCopyOption.ATOMIC_MOVE);
      }
      ending = true;
      journal.end(moves);
      neededForUndo = false;
    } catch (IOException e) {
      if (ending && !journal.exists()) {
        throw unknown("may not last; see whether the rows are there before loading again", e);
      }
      try {
        journal.undo();
      } catch (IOException again) {
        throw unknown("could not be undone; the next load into the folder undoes it", again);
      }
      neededForUndo = false;
      throw e;
    }
  }

  private LoadException unknown(String outcome, IOException cause) {
    return new LoadException(
        ErrorCode.COMMIT_UNKNOWN,
        "the commit to %s failed (%s) and %s".formatted(root, cause.getMessage(), outcome),
        cause);
  }

  @Override
  public void close() {
    staged.forEach(table -> table.stage().close());
    if (neededForUndo) {
      scratch.abandon();
      return;
    }
    scratch.close();
    Disk.removeEmpty(List.of(root.resolve(Journal.FOLDER)));
    Disk.removeEmpty(made);
  }
}
