package dev.waybill.files.source.listing;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.ServerUrl;
import dev.waybill.api.Texts;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.files.io.FilePaths;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the files at any location that a user names. A pipe that is named again is read only once.
 */
public final class FileFinder {
  private static final Pattern DESCRIPTOR = Pattern.compile("/dev/stdin|/(dev|proc/\\w+)/fd/\\d+");

  /** The end of a pattern that takes all that a folder holds. */
  private static final Pattern WHOLE_CONTENT = Pattern.compile("(/([^/]*=)?\\*+(\\.[\\w.*]+)?)+$");

  private final LoadContext context;
  private final LocalFinder local;
  private @Nullable StoreFinder remote;

  public FileFinder(LoadContext context) {
    this.context = context;
    local = new LocalFinder(context);
  }

  /** Adds the files at a location to a listing, in the order of their names, opening none. */
  public void list(Location location, Listing listing) {
    if (!isRemote(location)) {
      local.list(location, listing);
      return;
    }
    if (!ObjectStore.serves(location)) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          "cannot read %s: nothing here reads %s:// locations; copy the files to this machine"
              .formatted(Texts.printable(location.toString()), location.scheme()));
    }
    if (remote == null) {
      remote = new StoreFinder(context);
    }
    remote.list(location, listing);
  }

  private static boolean isRemote(Location location) {
    return FilePaths.isRemote(location.text()) && LocalFinder.existing(location) == null;
  }

  /** Whether a location is standard input or another pipe, which can be read only once. */
  public static boolean isStream(Location location) {
    Path path = LocalFinder.existing(location);
    return location.text().equals("-")
        || isDescriptor(location.text())
        || (path != null && !Files.isRegularFile(path) && !Files.isDirectory(path));
  }

  /** Whether a path stands for an open stream, and says nothing of its content. */
  static boolean isDescriptor(String name) {
    return DESCRIPTOR.matcher(name).matches();
  }

  /** A location as messages call it. */
  public static String describe(Location location) {
    return isRemote(location)
        ? StoreUrl.parse(location).toString()
        : Texts.printable(location.toString());
  }

  /** The name that a listed file suggests for its table, if any. */
  public static @Nullable String tableName(String file) {
    String stem = FileNames.stem(file);
    if (isDescriptor(file) || file.equals(LocalFinder.STANDARD_INPUT_NAME) || stem.isEmpty()) {
      return null;
    }
    return Location.of(file).isWeb() ? ServerUrl.decode(stem) : stem;
  }

  /**
   * The name of a folder, or of the one whose whole content a pattern takes. Partitions do not
   * count.
   */
  public static @Nullable String folderName(Location location) {
    String folder =
        isRemote(location) ? storeFolder(StoreUrl.parse(location)) : localFolder(location);
    return Stream.of(folder.split("/+", 0))
        .filter(name -> !name.isEmpty() && !name.contains("="))
        .reduce((outer, inner) -> inner)
        .orElse(null);
  }

  private static String storeFolder(StoreUrl url) {
    String base = WHOLE_CONTENT.matcher(url.bucket() + "/" + url.key()).replaceFirst("");
    return Glob.hasWildcard(base) ? "" : base;
  }

  private static String localFolder(Location location) {
    // Its files were found, so a path without wildcards is a folder, even if a commit has moved it.
    String base = WHOLE_CONTENT.matcher(location.text()).replaceFirst("");
    Path folder = LocalFinder.existing(location);
    if (folder == null) {
      folder = LocalFinder.existing(base, path -> Files.exists(path) || !Glob.hasWildcard(base));
    }
    Path absolute = folder == null ? null : folder.toAbsolutePath().normalize();
    return absolute == null || absolute.getNameCount() == 0
        ? ""
        : FilePaths.of(absolute.subpath(0, absolute.getNameCount()));
  }

  /** The folder that a location names, or that holds the file or pattern which it names. */
  public static String folderOf(Location location) {
    Path path = LocalFinder.existing(location);
    if (path != null && Files.isDirectory(path)) {
      return FilePaths.asFolder(FilePaths.of(path.normalize()));
    }
    String text = location.toString().split("[*?\\[{]", -1)[0];
    return text.substring(0, text.lastIndexOf('/') + 1);
  }
}
