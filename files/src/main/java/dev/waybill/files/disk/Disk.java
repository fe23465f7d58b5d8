package dev.waybill.files.disk;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The steps on a local disk from which publishing is made. */
public final class Disk {
  /** By folder and name, with {@code data_9} before {@code data_10}. */
  public static final Comparator<Path> NUMBERED_ORDER =
      Comparator.comparing(Disk::parent)
          .thenComparingInt(path -> name(path).length())
          .thenComparing(Comparator.naturalOrder());

  private Disk() {}

  public static LoadException failure(Object destination, IOException cause) {
    return LoadException.ofFile(
        ErrorCode.TARGET_FAILED,
        "cannot write " + Texts.printable(destination.toString()),
        cause instanceof FileAlreadyExistsException taken
            ? new IOException(
                Texts.printable(String.valueOf(taken.getFile())) + " is in the way; move it", cause)
            : cause);
  }

  public static LoadException changedMeanwhile(Object what) {
    return new LoadException(
        ErrorCode.TARGET_LOCKED,
        "%s was changed by another load or program during this load, so nothing was loaded; load again"
            .formatted(what));
  }

  /** Whether there is anything of this name, even a link that leads nowhere. */
  public static boolean exists(Path path) {
    return Files.exists(path, LinkOption.NOFOLLOW_LINKS);
  }

  public static Path parent(Path path) {
    return requireNonNull(path.getParent());
  }

  public static String name(Path path) {
    return String.valueOf(path.getFileName());
  }

  public static List<Path> children(Path folder) throws IOException {
    try (Stream<Path> children = Files.list(folder)) {
      return children.sorted().toList();
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
  }

  /** Makes a file's content, or a folder's names, outlast a power cut. */
  public static void sync(Path path) throws IOException {
    boolean folder = Files.isDirectory(path);
    if (folder && File.separatorChar == '\\') {
      // Windows opens no folder.
      return;
    }
    try (FileChannel channel =
        FileChannel.open(path, folder ? StandardOpenOption.READ : StandardOpenOption.WRITE)) {
      channel.force(true);
    }
  }

  /** A folder and those above it, as far as they do not exist; the deepest first. */
  public static List<Path> missing(Path folder) {
    List<Path> missing = new ArrayList<>();
    for (Path path = folder; path != null && !exists(path); path = path.getParent()) {
      missing.add(path);
    }
    return missing;
  }

  public static void removeEmpty(List<Path> folders) {
    try {
      for (Path folder : folders) {
        if (Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
          Files.delete(folder);
        }
      }
    } catch (IOException e) {
      // It is in use, and so are those above it.
    }
  }

  /** Refuses a name that the file system cannot take. */
  public static Path resolve(Path folder, String name) {
    try {
      return folder.resolve(name);
    } catch (InvalidPathException e) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "%s cannot name a file here; choose another name, or run in a UTF-8 locale"
              .formatted(Texts.quote(name)),
          e);
    }
  }
}
