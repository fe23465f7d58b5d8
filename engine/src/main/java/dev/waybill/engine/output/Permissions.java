package dev.waybill.engine.output;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.Set;

/**
 * Who may read the files that a load makes. Where files have no POSIX modes, their folder decides.
 */
public final class Permissions {
  private static final Set<PosixFilePermission> OF_GROUP =
      PosixFilePermissions.fromString("---rwx---");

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

  /** Makes a folder that only its owner can enter. */
  public static void createPrivateFolder(Path folder) throws IOException {
    Files.createDirectory(folder, mode(folder, "rwx------"));
  }

  /** Makes a file that only its owner can read, and opens it for writing. */
  public static FileChannel createPrivateFile(Path file) throws IOException {
    return FileChannel.open(
        file,
        Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
        mode(file, "rw-------"));
  }

  /** Gives a new file or folder the group and the mode of an old one, so that it is as private. */
  public static void copy(Path from, Path to) throws IOException {
    if (!arePosix(from)) {
      return;
    }
    PosixFileAttributes old = Files.readAttributes(from, PosixFileAttributes.class);
    PosixFileAttributeView view = Files.getFileAttributeView(to, PosixFileAttributeView.class);
    PosixFileAttributes now = view.readAttributes();
    Set<PosixFilePermission> mode = new HashSet<>(old.permissions());
    if (!old.group().equals(now.group())) {
      try {
        view.setGroup(old.group());
      } catch (FileSystemException e) {
        // This user is not in the old group, so the new one gets only what everybody had.
        mode.removeIf(
            right -> OF_GROUP.contains(right) && !old.permissions().contains(ofOthers(right)));
      }
    }
    if (!mode.equals(now.permissions())) {
      view.setPermissions(mode);
    }
  }

  private static PosixFilePermission ofOthers(PosixFilePermission ofGroup) {
    return PosixFilePermission.valueOf(ofGroup.name().replace("GROUP", "OTHERS"));
  }
}
