package dev.waybill.files.io;

import dev.waybill.api.Location;
import dev.waybill.api.storage.StoreUrl;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;

/** The spelling of the paths that {@link FileIo} takes. */
public final class FilePaths {
  private FilePaths() {}

  /** Whether a path is a URL. */
  public static boolean isRemote(String path) {
    Location location = Location.of(path);
    return !location.scheme().isEmpty() && location.afterScheme().startsWith("//");
  }

  /** With a slash at its end, unless it is empty. */
  public static String asFolder(String path) {
    return path.isEmpty() || path.endsWith("/") ? path : path + "/";
  }

  /** The last step of a file's or a folder's path. */
  public static String lastStep(String path) {
    int end = path.endsWith("/") ? path.length() - 1 : path.length();
    return path.substring(path.lastIndexOf('/', end - 1) + 1, end);
  }

  /** Replaces a leading tilde, which a shell leaves in a quoted pattern and SQL leaves anywhere. */
  public static String expandHome(String path) {
    return path.startsWith("~/") ? System.getProperty("user.home") + path.substring(1) : path;
  }

  public static Path absolute(String path) {
    return Path.of(expandHome(path)).toAbsolutePath().normalize();
  }

  /** With slashes between its folders on every system. */
  public static String of(Path path) {
    return path.toString().replace(File.separatorChar, '/');
  }

  /** The parts of a remote path. A path has no settings, so a question mark is part of its key. */
  public static StoreUrl url(String path) {
    StoreUrl url = StoreUrl.parse(Location.of(path));
    return url.query().isEmpty()
        ? url
        : new StoreUrl(url.scheme(), url.bucket(), url.key() + "?" + url.query(), "");
  }

  /** One spelling for all paths of a file. */
  public static String real(String path) {
    try {
      return isRemote(path) ? path : of(absolute(path).toRealPath());
    } catch (IOException e) {
      return path;
    }
  }

  /**
   * A listed file's path, spelled as its folder's is. A store may spell its own address otherwise.
   */
  public static String within(String folder, String listed) {
    return isRemote(folder)
        ? folder + url(listed).key().substring(url(folder).key().length())
        : listed;
  }
}
