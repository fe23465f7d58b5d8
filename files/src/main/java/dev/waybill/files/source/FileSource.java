package dev.waybill.files.source;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.ServerUrl;
import dev.waybill.api.Texts;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.api.type.Column;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Files, folders, patterns and pipes as a source. */
public final class FileSource implements Source {
  private static final Pattern DESCRIPTOR = Pattern.compile("/dev/stdin|/(dev|proc/\\w+)/fd/\\d+");

  /** The end of a pattern that takes all that a folder holds. */
  static final Pattern WHOLE_CONTENT = Pattern.compile("(/([^/]*=)?\\*+(\\.[\\w.*]+)?)+$");

  private final List<SourceTable> tables;

  private FileSource(List<SourceTable> tables) {
    this.tables = tables;
  }

  /**
   * Lists the files, and copies what comes through a pipe to scratch space.
   *
   * @param tablePerFile whether each file is a table of its own; otherwise all make one
   */
  public static Source open(
      List<Location> locations, FileOptions options, boolean tablePerFile, LoadContext context) {
    return new FileSource(
        new Opener(context)
            .tables(locations, options, PathChoice.of(options), tablePerFile, context));
  }

  /** Opens files as tables, any number of times. A pipe that is named again is read only once. */
  public static final class Opener {
    private final LoadContext context;
    private final FileStore local;
    private @Nullable FileStore remote;

    public Opener(LoadContext context) {
      this.context = context;
      local = new LocalStore(context);
    }

    /**
     * All the files as one table.
     *
     * @param setsAside whether the reader's account takes bad rows, even if the load's does not
     */
    public SourceTable table(
        List<Location> locations, FileOptions options, PathChoice paths, boolean setsAside) {
      LoadContext reading = setsAside ? context.keepingRawText() : context;
      return tables(locations, options, paths, false, reading).get(0);
    }

    private List<SourceTable> tables(
        List<Location> locations,
        FileOptions options,
        PathChoice paths,
        boolean tablePerFile,
        LoadContext reading) {
      Listing listing = new Listing(locations.size() == 1);
      locations.forEach(location -> store(location).list(location, listing));
      SourceName name = name(locations, listing.files());
      Unpacker unpacker = new Unpacker(listing, context);
      BiFunction<SourceName, List<ListedFile>, SourceTable> table =
          (tableName, files) ->
              new FileTable(tableName, files, listing, unpacker, options, paths, reading, context);
      List<SourceTable> tables =
          tablePerFile
              ? listing.files().stream()
                  .flatMap(listed -> unpacker.open(listed).stream())
                  .map(file -> table.apply(nameOf(file.name()), List.of(file.listed())))
                  .toList()
              : List.of(table.apply(name, listing.files()));
      if (tables.isEmpty() || listing.files().isEmpty()) {
        throw listing.nothingIn(name.description());
      }
      return tables;
    }

    private FileStore store(Location location) {
      if (!isRemote(location)) {
        return local;
      }
      if (ObjectStore.serves(location)) {
        if (remote == null) {
          remote = new RemoteStore(context);
        }
        return remote;
      }
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          "cannot read %s: nothing here reads %s:// locations; copy the files to this machine"
              .formatted(Texts.printable(location.toString()), location.scheme()));
    }
  }

  private static boolean isRemote(Location location) {
    return !location.scheme().isEmpty()
        && location.afterScheme().startsWith("//")
        && LocalStore.existing(location) == null;
  }

  /** Whether a column of a scan of files is none of their own. */
  public static boolean comesFromPaths(Scan scan, Column column) {
    return scan instanceof PathScan paths && paths.adds(column);
  }

  /**
   * Some of a table's files, without the column of their names.
   *
   * @param choice picks from the values of that column
   * @return null if it picks none, or if the names are those of files inside archives
   */
  public static @Nullable SourceTable chosenByName(
      SourceTable table, UnaryOperator<List<String>> choice) {
    return table instanceof FileTable files ? files.chosenByName(choice) : null;
  }

  /** Whether a location is standard input or another pipe, which can be read only once. */
  public static boolean isStream(Location location) {
    Path path = LocalStore.existing(location);
    return location.text().equals("-")
        || isDescriptor(location.text())
        || (path != null && !Files.isRegularFile(path) && !Files.isDirectory(path));
  }

  /** Whether a path stands for an open stream, and says nothing of its content. */
  static boolean isDescriptor(String name) {
    return DESCRIPTOR.matcher(name).matches();
  }

  private static SourceName nameOf(String file) {
    boolean nameless = isDescriptor(file) || file.equals(LocalStore.STANDARD_INPUT_NAME);
    String stem = FileNames.stem(file);
    return SourceName.of(
        nameless || stem.isEmpty()
            ? null
            : Location.of(file).isWeb() ? ServerUrl.decode(stem) : stem,
        Texts.printable(file));
  }

  private static SourceName name(List<Location> locations, List<ListedFile> files) {
    if (files.size() == 1 && files.get(0).named()) {
      return nameOf(files.get(0).file().name());
    }
    Location location = locations.get(0);
    String first =
        isRemote(location)
            ? StoreUrl.parse(location).toString()
            : Texts.printable(location.toString());
    if (locations.size() > 1) {
      return SourceName.of(null, first + " and " + Texts.count(locations.size() - 1L, "other"));
    }
    String folder =
        isRemote(location)
            ? RemoteStore.folderName(StoreUrl.parse(location))
            : folderName(location);
    boolean likeFile = folder != null && Format.named(FileNames.extension(folder)) != null;
    return SourceName.of(folder != null && likeFile ? FileNames.stem(folder) : folder, first);
  }

  /** The name of a folder, or of the one whose whole content a pattern takes. */
  private static @Nullable String folderName(Location location) {
    // Its files were found, so a path without wildcards is a folder, even if a commit has moved it.
    String base = WHOLE_CONTENT.matcher(location.text()).replaceFirst("");
    Path folder = LocalStore.existing(location);
    if (folder == null) {
      folder = LocalStore.existing(base, path -> Files.exists(path) || !Glob.hasWildcard(base));
    }
    for (Path path = folder == null ? null : folder.toAbsolutePath().normalize();
        path != null && path.getFileName() != null;
        path = path.getParent()) {
      String name = path.getFileName().toString();
      if (!name.contains("=")) {
        return name;
      }
    }
    return null;
  }

  @Override
  public List<SourceTable> tables() {
    return tables;
  }

  /** No file stays open between reads, and the copies go with the session's scratch space. */
  @Override
  public void close() {}

  @Override
  public boolean mayBeEmptyByAccident() {
    return true;
  }
}
