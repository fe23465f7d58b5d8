package dev.waybill.folder.commit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.api.run.ScratchSpace;
import dev.waybill.files.commit.Journal;
import dev.waybill.files.disk.CommitLock;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.disk.FolderNames;
import dev.waybill.files.io.StoredFile;
import dev.waybill.folder.history.NewNote;
import dev.waybill.folder.table.HiveLayout;
import dev.waybill.kit.file.table.Placement;
import dev.waybill.kit.file.table.StagedFile;
import dev.waybill.kit.file.table.TaskArea;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * A load into a local folder. Its files wait under {@code _waybill/}, on the same file system, and
 * are published by renames that the {@link Journal} can undo.
 */
final class RenameWrite implements FolderWrite {
  private static final int SYNCS_AT_ONCE = 16;

  private final Path root;
  private final List<Path> made;
  private final LoadContext context;
  private final Journal journal;
  private final ScratchSpace scratch;
  private final Path staging;
  private final AtomicInteger names = new AtomicInteger();
  private boolean neededForUndo;

  /**
   * @param made the root and the folders above it, as far as this load makes them
   */
  RenameWrite(Path root, List<Path> made, LoadContext context) {
    this.root = root;
    this.made = made;
    this.context = context;
    journal = new Journal(root);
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

  private Path newPath() {
    return staging.resolve(names.incrementAndGet() + ".part");
  }

  @Override
  public Placement placement(String table, HiveLayout layout) {
    return this::newPath;
  }

  @Override
  public TaskArea taskArea(String table, HiveLayout layout) {
    try {
      return new StagingArea(Files.createDirectory(newPath()).toString(), context);
    } catch (IOException e) {
      throw Disk.failure(root, e);
    }
  }

  @Override
  public List<String> places(TableChange table) {
    List<String> places = new ArrayList<>();
    for (StagedFile file : table.added()) {
      places.add(
          table.folder()
              + FolderNames.ofPartition(table.partitionBy(), file.partition())
              + FolderNames.dataFile(context.loadId(), places.size()));
    }
    return places;
  }

  @Override
  public void commit(List<TableChange> tables, Runnable check) {
    try {
      Map<String, Path> notes = writeNotes(tables);
      List<Path> files = new ArrayList<>(notes.values());
      tables.forEach(table -> table.added().forEach(file -> files.add(file.localPath())));
      syncAll(files);
      try (CommitLock lock = journal.lock(context.cancellation())) {
        journal.undo();
        check.run();
        publish(arrange(tables, notes));
      }
    } catch (IOException e) {
      throw Disk.failure(root, e);
    }
  }

  /** Returns each note's file, by its table's folder. */
  private Map<String, Path> writeNotes(List<TableChange> tables) throws IOException {
    Map<String, Path> files = new HashMap<>();
    for (TableChange table : tables) {
      NewNote note = table.note();
      if (note != null && mayWriteHistory(table)) {
        files.put(table.folder(), Files.write(newPath(), note.text().getBytes(UTF_8)));
      } else if (note != null && note.isRequired()) {
        throw new LoadException(
            ErrorCode.ACCESS_DENIED,
            "cannot add to %s, on which later loads depend, so nothing was loaded; have its owner let you write to it"
                .formatted(Texts.printable(table.historyFolder())));
      }
    }
    return files;
  }

  private static boolean mayWriteHistory(TableChange table) {
    Path history = LocalFolder.path(table.historyFolder());
    Path folder = Disk.exists(history) ? history : Disk.parent(history);
    return !Disk.exists(folder) || Files.isWritable(folder);
  }

  /**
   * Gives the files their final names, in a tree that mirrors the target's, and plans the renames.
   */
  private List<Journal.Move> arrange(List<TableChange> tables, Map<String, Path> notes)
      throws IOException {
    Renames renames = new Renames(Files.createDirectory(staging.resolve("old")));
    Path tree = Files.createDirectory(staging.resolve("new"));
    Set<Path> folders = new HashSet<>(List.of(staging, tree));
    List<Journal.Move> addedNotes = new ArrayList<>();
    for (TableChange table : tables) {
      Path history = LocalFolder.path(table.historyFolder());
      if (table.removesAll()) {
        renames.retire(Disk.parent(history));
      } else if (table.startsHistory() && Disk.exists(history)) {
        renames.retireWhole(history);
      } else {
        retireSome(table, renames);
      }
      TablePermissions permissions = new TablePermissions(table.before());
      List<String> places = places(table);
      for (int i = 0; i < places.size(); i++) {
        Path place = LocalFolder.path(places.get(i));
        permissions.giveTo(mirror(table.added().get(i).localPath(), place, tree, folders), place);
      }
      Path note = notes.get(table.folder());
      if (note != null) {
        Path place = history.resolve(requireNonNull(table.note()).name());
        if (Disk.exists(history) && !table.startsHistory()) {
          permissions.giveToNote(note);
          addedNotes.add(new Journal.Move(note, place));
        } else {
          permissions.giveToFirstNote(mirror(note, place, tree, folders));
        }
      }
    }
    made.forEach(folder -> folders.add(Disk.parent(folder)));
    syncAll(folders);
    renames.merge(tree, root);
    return Stream.concat(renames.moves().stream(), addedNotes.stream()).toList();
  }

  /** A partition that loses all its files is exchanged in one piece. */
  private static void retireSome(TableChange table, Renames renames) throws IOException {
    if (table.removed().isEmpty()) {
      return;
    }
    Map<Path, List<Path>> all = byFolder(table.before().files());
    for (Map.Entry<Path, List<Path>> partition : byFolder(table.removed()).entrySet()) {
      if (partition.getValue().size() == requireNonNull(all.get(partition.getKey())).size()) {
        renames.retire(partition.getKey());
      } else {
        partition.getValue().forEach(renames::retireWhole);
      }
    }
  }

  private static Map<Path, List<Path>> byFolder(List<StoredFile> files) {
    return files.stream()
        .map(file -> LocalFolder.path(file.name()))
        .collect(groupingBy(Disk::parent));
  }

  /**
   * Moves a file to where the tree mirrors its place.
   *
   * @param folders takes those that are made for it
   */
  private Path mirror(Path file, Path place, Path tree, Set<Path> folders) throws IOException {
    Path mirrored = tree.resolve(root.relativize(place));
    Path folder = Disk.parent(mirrored);
    if (!folders.contains(folder)) {
      folders.addAll(Disk.missing(folder));
      Files.createDirectories(folder);
    }
    return Files.move(file, mirrored);
  }

  /** Side by side, as each waits for the disk, and one write of its journal then serves many. */
  private static void syncAll(Collection<Path> paths) throws IOException {
    try {
      Threads.forEach(
          "sync",
          List.copyOf(paths),
          SYNCS_AT_ONCE,
          path -> {
            try {
              Disk.sync(path);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          });
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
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
    if (neededForUndo) {
      scratch.abandon();
      return;
    }
    scratch.close();
    Disk.removeEmpty(List.of(root.resolve(Journal.FOLDER)));
    Disk.removeEmpty(made);
  }
}
