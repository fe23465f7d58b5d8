package dev.waybill.files.source;

import dev.waybill.api.LoadContext;
import dev.waybill.api.Location;
import dev.waybill.api.Texts;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.type.Column;
import dev.waybill.files.source.listing.FileFinder;
import dev.waybill.files.source.listing.FileNames;
import dev.waybill.files.source.listing.ListedFile;
import dev.waybill.files.source.listing.Listing;
import dev.waybill.files.source.unpack.Unpacker;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Files, folders, patterns and pipes as a source. */
public final class FileSource implements Source {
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
            .tables(locations, options, PathChoice.of(options), tablePerFile, false, context));
  }

  public static Source open(SourceRequest request, LoadContext context) {
    FileOptions options = request.fileOptions();
    List<SourceTable> tables =
        new Opener(context)
            .tables(
                request.locations(),
                options,
                PathChoice.of(options),
                request.tablePerFile(),
                request.mayHaveNoFiles(),
                context);
    return new FileSource(
        FileOptions.ALL_SHEETS.equals(options.sheet())
            ? tables.stream()
                .flatMap(
                    table ->
                        SheetTables.of((FileSourceTable) table, request.tablePerFile()).stream())
                .toList()
            : tables);
  }

  /** Opens files as tables, any number of times. A pipe that is named again is read only once. */
  public static final class Opener {
    private final LoadContext context;
    private final FileFinder finder;

    public Opener(LoadContext context) {
      this.context = context;
      finder = new FileFinder(context);
    }

    /**
     * All the files as one table.
     *
     * @param setsAside whether the reader's account takes bad rows, even if the load's does not
     */
    public SourceTable table(
        List<Location> locations, FileOptions options, PathChoice paths, boolean setsAside) {
      LoadContext reading = setsAside ? context.keepingRawText() : context;
      return tables(locations, options, paths, false, false, reading).get(0);
    }

    private List<SourceTable> tables(
        List<Location> locations,
        FileOptions options,
        PathChoice paths,
        boolean tablePerFile,
        boolean mayHaveNoFiles,
        LoadContext reading) {
      Listing listing =
          new Listing(locations.size() == 1, extension -> Format.named(extension) != null);
      if (mayHaveNoFiles) {
        listing.allowNoFiles();
      }
      locations.forEach(location -> finder.list(location, listing));
      SourceName name = name(locations, listing.files());
      Unpacker unpacker = new Unpacker(listing, context);
      FileSourceTable all =
          new FileSourceTable(
              name, listing.files(), listing, unpacker, options, paths, reading, context);
      List<FileSourceTable> tables =
          tablePerFile
              ? all.unpacked().stream()
                  .map(file -> all.part(nameOf(file.name()), List.of(file.listed()), options))
                  .toList()
              : List.of(all);
      if (!mayHaveNoFiles && (tables.isEmpty() || listing.files().isEmpty())) {
        throw listing.nothingIn(name.description());
      }
      return List.copyOf(tables);
    }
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
    return table instanceof FileSourceTable files ? files.chosenByName(choice) : null;
  }

  private static SourceName nameOf(String file) {
    return SourceName.of(FileFinder.tableName(file), Texts.printable(file));
  }

  private static SourceName name(List<Location> locations, List<ListedFile> files) {
    if (files.size() == 1 && files.get(0).named()) {
      return nameOf(files.get(0).file().name());
    }
    Location location = locations.get(0);
    String first = FileFinder.describe(location);
    if (locations.size() > 1) {
      return SourceName.of(null, first + " and " + Texts.count(locations.size() - 1L, "other"));
    }
    String folder = FileFinder.folderName(location);
    boolean likeFile = folder != null && Format.named(FileNames.extension(folder)) != null;
    return SourceName.of(folder != null && likeFile ? FileNames.stem(folder) : folder, first);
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
