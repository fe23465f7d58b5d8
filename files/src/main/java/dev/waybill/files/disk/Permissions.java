package dev.waybill.files.disk;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Who may read the files that a load makes. Where files have no POSIX modes, their folder decides.
 */
public final class Permissions {
  private static final Set<PosixFilePermission> OF_GROUP =
      PosixFilePermissions.fromString("---rwx---");

  private static final int STICKY = 0x200;

  private Permissions() {}

  private static boolean arePosix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  private static FileAttribute<?>[] mode(Path path, String mode) {
    return arePosix(path)
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode))
        }
        : new FileAttribute<?>[0];
  }

  /** Closes a folder that may be there, and may have been made for everybody to read. */
  public static void makePrivateIfOwn(Path folder) {
    try {
      if (arePosix(folder) && Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
      }
    } catch (IOException e) {
      // It is another user's.
    }
  }

  /** Makes a file that only its owner can read, and opens it for writing. */
  public static FileChannel createPrivateFile(Path file) throws IOException {
    return FileChannel.open(
        file,
        Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
        mode(file, "rw-------"));
  }

  /**
   * Gives a new file or folder the owner, group, mode and access list of an old one, so that it is
   * as private.
   */
  public static void copy(Path from, Path to) throws IOException {
    if (!arePosix(from)) {
      return;
    }
    PosixFileAttributes old = Files.readAttributes(from, PosixFileAttributes.class);
    PosixFileAttributeView view = Files.getFileAttributeView(to, PosixFileAttributeView.class);
    Set<PosixFilePermission> mode = new HashSet<>(old.permissions());
    List<PosixFilePermission> onlyOfGroup =
        OF_GROUP.stream()
            .filter(right -> mode.contains(right) && !mode.contains(ofOthers(right)))
            .toList();
    boolean keepsGroup = true;
    if (!old.group().equals(view.readAttributes().group())) {
      try {
        view.setGroup(old.group());
      } catch (FileSystemException e) {
        // This user is not in the old group.
        keepsGroup = false;
      }
    }
    if (keepsGroup && !onlyOfGroup.isEmpty() && AccessLists.SHOW_IN_MODES) {
      keepsGroup = AccessLists.copy(from, to);
    }
    if (!keepsGroup) {
      // The group gets only what everybody had.
      onlyOfGroup.forEach(mode::remove);
    }
    PosixFileAttributes now = view.readAttributes();
    if (!mode.equals(now.permissions())) {
      view.setPermissions(mode);
    }
    if (!old.owner().equals(now.owner())) {
      try {
        view.setOwner(old.owner());
      } catch (FileSystemException e) {
        // Only root can give a file away.
      }
    }
  }

  /**
   * Makes a new file of a lake's table as private as the files of its kind that are there.
   *
   * @param place where it is going, in the table's folder or in a partition of that
   */
  public static void copyFromNeighbour(Path place, Path file) throws IOException {
    Path folder = Disk.parent(place);
    String extension = Disk.name(place).replaceFirst(".*\\.", ".");
    Optional<Path> neighbour =
        anyFile(Files.isDirectory(folder) ? folder : FolderNames.tableFolder(folder), extension);
    try {
      if (neighbour.isPresent()) {
        copy(neighbour.get(), file);
      }
    } catch (NoSuchFileException e) {
      // A failed load has just removed that file, so look again.
      if (Files.exists(file)) {
        copyFromNeighbour(place, file);
      }
    }
  }

  private static Optional<Path> anyFile(Path folder, String extension) throws IOException {
    try (Stream<Path> found =
        Files.find(
            folder,
            Integer.MAX_VALUE,
            (path, attributes) ->
                attributes.isRegularFile() && Disk.name(path).endsWith(extension))) {
      return found.findFirst();
    } catch (NoSuchFileException | UncheckedIOException e) {
      // The table is new, or has nothing that this user may see.
      return Optional.empty();
    }
  }

  /**
   * The {@link #readers} of a table's Parquet files, as far as one of them and its folders tell.
   */
  public static int readersOfTable(Path folder) throws IOException {
    Path file = anyFile(folder, ".parquet").orElse(folder);
    return readersThroughFolders(file);
  }

  /** The fewest {@link #readers} that a path or any folder above it has. */
  public static int readersThroughFolders(Path path) throws IOException {
    int fewest = 2;
    for (Path step = path; step != null; step = step.getParent()) {
      fewest = Files.exists(step) ? Math.min(fewest, readers(step)) : fewest;
    }
    return fewest;
  }

  /** Whether everybody may read a file, as far as its own mode goes. */
  static boolean isPublic(Path file) throws IOException {
    return readers(file) == 2;
  }

  /** 0 if only the owner may read or enter, 1 if the group may too, and 2 if everybody may. */
  public static int readers(Path path) throws IOException {
    String mode =
        arePosix(path)
            ? PosixFilePermissions.toString(Files.getPosixFilePermissions(path))
            : "rw-r--r--";
    return !mode.endsWith("---") ? 2 : mode.endsWith("------") ? 0 : 1;
  }

  /** Whether users who may add to a folder may not touch each other's files there. */
  public static boolean isSticky(Path folder) throws IOException {
    return folder.getFileSystem().supportedFileAttributeViews().contains("unix")
        && ((int) Files.getAttribute(folder, "unix:mode") & STICKY) != 0;
  }

  /** Whether there is something at a path that another user has put into a folder such as /tmp. */
  public static boolean isAnotherUsers(Path path) throws IOException {
    Path folder = Disk.parent(path);
    if (!Disk.exists(path) || !isSticky(folder)) {
      return false;
    }
    // This user may have no name, as in a container.
    Path own = Files.createTempFile(folder, ".waybill-", null);
    try {
      return !Files.getOwner(path, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(own));
    } catch (NoSuchFileException e) {
      return false;
    } finally {
      Files.delete(own);
    }
  }

  private static PosixFilePermission ofOthers(PosixFilePermission ofGroup) {
    return PosixFilePermission.valueOf(ofGroup.name().replace("GROUP", "OTHERS"));
  }

  /** Takes away the rights of those beyond a number of {@link #readers}. */
  public static void limitReaders(Path path, int most) throws IOException {
    if (arePosix(path) && readers(path) > most) {
      String mode = PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
      Files.setPosixFilePermissions(
          path,
          PosixFilePermissions.fromString(
              mode.substring(0, 3 + 3 * most) + "---".repeat(2 - most)));
    }
  }
}
