package dev.waybill.files.io;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.disk.Permissions;
import java.io.IOException;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The files on this machine's disks. A relative path starts at the working folder. */
public final class LocalFileIo implements FileIo {
  private final LoadContext context;

  public LocalFileIo(LoadContext context) {
    this.context = context;
  }

  @Override
  public @Nullable StoredFile stat(String path) {
    Path file = FilePaths.absolute(path);
    BasicFileAttributes attributes = attributes(file);
    return attributes != null && attributes.isRegularFile()
        ? new LocalFile(path, file, attributes)
        : null;
  }

  private static @Nullable BasicFileAttributes attributes(Path path) {
    try {
      return Files.readAttributes(path, BasicFileAttributes.class);
    } catch (NoSuchFileException e) {
      return null;
    } catch (IOException e) {
      // Java has no exception of its own for a path that leads through a file.
      if (path.getParent() != null && Files.isRegularFile(path.getParent())) {
        return null;
      }
      throw LocalFile.unreadable(FilePaths.of(path), e);
    }
  }

  @Override
  public List<StoredFile> list(String folder) {
    List<StoredFile> files = new ArrayList<>();
    collect(folder, files);
    files.sort(Comparator.comparing(StoredFile::name));
    return files;
  }

  private void collect(String folder, List<StoredFile> files) {
    Children children = children(folder);
    files.addAll(children.files());
    for (String child : children.folders()) {
      if (!Files.isSymbolicLink(FilePaths.absolute(child))) {
        collect(child, files);
      }
    }
  }

  @Override
  public Children children(String folder) {
    Path place = FilePaths.absolute(folder);
    List<StoredFile> files = new ArrayList<>();
    List<String> folders = new ArrayList<>();
    try {
      for (Path child : Files.isDirectory(place) ? Disk.children(place) : List.<Path>of()) {
        String name = FilePaths.asFolder(folder) + Disk.name(child);
        BasicFileAttributes attributes = attributes(child);
        if (attributes != null && attributes.isDirectory()) {
          folders.add(name + "/");
        } else if (attributes != null && attributes.isRegularFile()) {
          files.add(new LocalFile(name, child, attributes));
        }
      }
    } catch (NoSuchFileException e) {
      // Another process has just removed the folder.
    } catch (IOException e) {
      throw LoadException.ofFile(
          ErrorCode.SOURCE_FAILED, "cannot list " + Texts.printable(folder), e);
    }
    return new Children(files, folders);
  }

  @Override
  public void put(Path file, String path) {
    putAll(Map.of(file, path));
  }

  @Override
  public void putAll(Map<Path, String> files) {
    Set<Path> folders = changedFolders(files.values());
    Threads.forEach(
        "put",
        List.copyOf(files.entrySet()),
        context.jobs(),
        file -> move(file.getKey(), file.getValue()));
    sync(folders);
  }

  private static void move(Path file, String path) {
    Path place = FilePaths.absolute(path);
    try {
      Permissions.copyFromNeighbour(place, file);
      Files.createDirectories(Disk.parent(place));
      Disk.sync(file);
      try {
        Files.move(file, place, ATOMIC_MOVE);
      } catch (AtomicMoveNotSupportedException e) {
        moveFromAnotherDisk(file, place);
      }
    } catch (IOException e) {
      throw Disk.failure(path, e);
    }
  }

  private static void moveFromAnotherDisk(Path file, Path place) throws IOException {
    Path beside = place.resolveSibling(".waybill-" + UUID.randomUUID());
    try {
      Disk.sync(Files.move(file, beside));
      Files.move(beside, place, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(beside);
    }
  }

  /** The folders that get a new name in them when files are put at these paths. */
  private static Set<Path> changedFolders(Collection<String> paths) {
    Set<Path> folders = new HashSet<>();
    for (String path : paths) {
      Path folder = Disk.parent(FilePaths.absolute(path));
      if (folders.add(folder)) {
        Disk.missing(folder).forEach(made -> folders.add(Disk.parent(made)));
      }
    }
    return folders;
  }

  private static void sync(Set<Path> folders) {
    for (Path folder : folders) {
      try {
        Disk.sync(folder);
      } catch (IOException e) {
        throw Disk.failure(folder, e);
      }
    }
  }

  @Override
  public void delete(String path) {
    try {
      Files.deleteIfExists(FilePaths.absolute(path));
    } catch (IOException e) {
      throw Disk.failure(path, e);
    }
  }

  @Override
  public FileIo uncancellable() {
    return this;
  }

  @Override
  public Portable portable(Collection<String> paths) {
    return new Portable(List.of());
  }
}
