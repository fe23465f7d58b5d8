package dev.waybill.files.disk;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Linux's access control lists, which Java can neither read nor set. In the mode of a file that has
 * one, the group's bits are only the most that any entry may grant.
 */
final class AccessLists {
  static final boolean SHOW_IN_MODES = System.getProperty("os.name").equals("Linux");

  private AccessLists() {}

  /** Gives a new file or folder the list that an old one may have. Returns whether it could. */
  static boolean copy(Path from, Path to) throws IOException {
    if (Files.isDirectory(from)) {
      copyToFolder(from, to);
      return true;
    }
    // Files.copy carries the list only along with all of the content.
    Process cp;
    try {
      cp =
          new ProcessBuilder(
                  "cp",
                  "--attributes-only",
                  "--preserve=mode",
                  "--",
                  from.toString(),
                  to.toString())
              .redirectOutput(Redirect.DISCARD)
              .redirectError(Redirect.DISCARD)
              .start();
    } catch (IOException e) {
      return false;
    }
    try {
      return cp.waitFor() == 0;
    } catch (InterruptedException e) {
      cp.destroy();
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }

  /** An empty copy of the old folder has its lists, and takes the new one's content and place. */
  private static void copyToFolder(Path from, Path to) throws IOException {
    Path copy = to.resolveSibling(".waybill-" + UUID.randomUUID());
    Files.copy(from, copy, StandardCopyOption.COPY_ATTRIBUTES);
    Set<PosixFilePermission> mode = Files.getPosixFilePermissions(copy);
    mode.add(PosixFilePermission.OWNER_WRITE);
    Files.setPosixFilePermissions(copy, mode);
    try (Stream<Path> content = Files.list(to)) {
      for (Path each : content.toList()) {
        Files.move(each, copy.resolve(each.getFileName()), StandardCopyOption.ATOMIC_MOVE);
      }
    }
    Disk.sync(copy);
    Files.move(copy, to, StandardCopyOption.ATOMIC_MOVE);
  }
}
