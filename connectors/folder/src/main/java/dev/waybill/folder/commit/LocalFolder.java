package dev.waybill.folder.commit;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Texts;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.files.commit.CommittedView;
import dev.waybill.files.commit.Journal;
import dev.waybill.files.disk.CommitLock;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.disk.FolderNames;
import dev.waybill.files.io.FileIo;
import dev.waybill.files.io.FilePaths;
import dev.waybill.files.io.LocalFile;
import dev.waybill.files.io.LocalFileIo;
import dev.waybill.files.io.StoredFile;
import dev.waybill.folder.table.FolderListing;
import dev.waybill.kit.file.resume.KeptFolders;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A folder on this machine. A {@link RenameWrite} commits to it. */
public final class LocalFolder implements Folder {
  private static final String KEPT = "kept";

  private final Path root;
  private final List<Path> made;
  private final LoadContext context;

  public LocalFolder(Path path, LoadContext context) {
    root = path.toAbsolutePath();
    made = Disk.missing(root);
    this.context = context;
  }

  /** Refuses a name that the file system cannot take. */
  static Path path(String text) {
    return Disk.resolve(Path.of(""), text);
  }

  @Override
  public String root() {
    return FilePaths.asFolder(FilePaths.of(root));
  }

  @Override
  public @Nullable StoreUrl store() {
    return null;
  }

  @Override
  public Location locate(String folder) {
    return Location.of(path(folder).toString());
  }

  @Override
  public void recover() {
    Journal journal = new Journal(root);
    if (journal.exists()) {
      try (CommitLock lock = journal.lock(context.cancellation())) {
        journal.undo();
      } catch (IOException e) {
        throw Disk.failure(root, e);
      }
    }
  }

  /** A commit that begins during a listing may hide the table for a moment, so it looks twice. */
  @Override
  public FolderListing list(String folder) {
    try {
      try {
        FolderListing table = listOnce(folder);
        if (!table.isEmpty()) {
          return table;
        }
      } catch (NoSuchFileException e) {
        // It was moved while it was listed.
      }
      return listOnce(folder);
    } catch (IOException e) {
      throw Disk.failure(path(folder), e);
    }
  }

  private FolderListing listOnce(String folder) throws IOException {
    CommittedView view = new CommittedView(context.cancellation());
    Path table = path(folder);
    if (!view.isDirectory(table)) {
      Path now = view.locate(table);
      if (now != null && Disk.exists(now)) {
        throw new FileAlreadyExistsException(table.toString());
      }
      return FolderListing.empty(folder);
    }
    List<StoredFile> files = new ArrayList<>();
    collect(table, view, files);
    Supplier<List<StoredFile>> notes;
    try {
      List<StoredFile> listed = notes(table, view);
      notes = () -> listed;
    } catch (AccessDeniedException e) {
      notes =
          () -> {
            throw unreadable(folder + FolderNames.HISTORY, e);
          };
    }
    return new FolderListing(folder, files, notes, files.isEmpty());
  }

  private static void collect(Path folder, CommittedView view, List<StoredFile> files)
      throws IOException {
    for (Path child : view.children(folder)) {
      if (FolderNames.isPartition(Disk.name(child)) && view.isDirectory(child)) {
        collect(child, view, files);
      } else if (FolderNames.isData(Disk.name(child))) {
        addIfFile(child, view, files);
      }
    }
  }

  private static void addIfFile(Path file, CommittedView view, List<StoredFile> files)
      throws IOException {
    Path now = requireNonNull(view.locate(file));
    if (Files.isRegularFile(now)) {
      files.add(
          new LocalFile(
              FilePaths.of(file), now, Files.readAttributes(now, BasicFileAttributes.class), file));
    }
  }

  @Override
  public List<StoredFile> notes(String folder) {
    try {
      return notes(path(folder), new CommittedView(context.cancellation()));
    } catch (NoSuchFileException e) {
      // A commit is moving them.
      return list(folder).notes().get();
    } catch (IOException e) {
      throw unreadable(folder + FolderNames.HISTORY, e);
    }
  }

  private static List<StoredFile> notes(Path table, CommittedView view) throws IOException {
    Path history = table.resolve(FolderNames.HISTORY);
    List<StoredFile> notes = new ArrayList<>();
    for (Path note : view.isDirectory(history) ? view.children(history) : List.<Path>of()) {
      addIfFile(note, view, notes);
    }
    return notes;
  }

  @Override
  public List<String> children(String folder) {
    CommittedView view = new CommittedView(context.cancellation());
    try {
      return (view.isDirectory(path(folder)) ? view.children(path(folder)) : List.<Path>of())
          .stream().map(child -> Disk.name(child) + (view.isDirectory(child) ? "/" : "")).toList();
    } catch (NoSuchFileException e) {
      return List.of();
    } catch (IOException e) {
      throw unreadable(folder, e);
    }
  }

  private static LoadException unreadable(String folder, IOException cause) {
    return LoadException.ofFile(
        ErrorCode.TARGET_FAILED, "cannot list " + Texts.printable(folder), cause);
  }

  @Override
  public FolderWrite begin(List<String> tables) {
    return new RenameWrite(root, made, context);
  }

  @Override
  public KeptFolders keptFolders() {
    return new KeptFolders(root.resolve(Journal.FOLDER).resolve(KEPT), "", FolderNames::of);
  }

  @Override
  public void tidy() {
    Path kept = root.resolve(Journal.FOLDER).resolve(KEPT);
    if (Files.exists(kept)) {
      Disk.removeEmpty(List.of(kept, Disk.parent(kept)));
      Disk.removeEmpty(made);
    }
  }

  @Override
  public boolean remove(String file) {
    Path path = path(file).normalize();
    Path top = root.normalize();
    if (!path.startsWith(top)) {
      return false;
    }
    try {
      Files.deleteIfExists(path);
    } catch (IOException e) {
      throw Disk.failure(path, e);
    }
    Disk.removeEmpty(
        Stream.iterate(Disk.parent(path), above -> !above.equals(top), Disk::parent).toList());
    return true;
  }

  @Override
  public FileIo io() {
    return new LocalFileIo(context);
  }
}
