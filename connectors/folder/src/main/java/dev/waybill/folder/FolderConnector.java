package dev.waybill.folder;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.Ability;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.connector.Abilities;
import dev.waybill.api.connector.Connector;
import dev.waybill.api.connector.TargetRequest;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceRequest;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.api.target.Target;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.io.FilePaths;
import dev.waybill.files.source.FileSource;
import dev.waybill.folder.commit.Folder;
import dev.waybill.folder.commit.LocalFolder;
import dev.waybill.folder.commit.StoreFolder;
import dev.waybill.folder.file.FilePlace;
import dev.waybill.folder.file.LocalFilePlace;
import dev.waybill.folder.file.SingleFileTarget;
import dev.waybill.folder.file.SingleFormat;
import dev.waybill.folder.file.StoreFilePlace;
import dev.waybill.folder.file.StreamPlace;
import dev.waybill.folder.target.FolderTarget;
import dev.waybill.folder.via.PublishingTarget;
import java.io.File;
import java.nio.file.Path;

/** Opens files and folders, on this machine or in a store. */
public final class FolderConnector implements Connector {
  @Override
  public boolean serves(Location location) {
    return true;
  }

  @Override
  public boolean isFallback() {
    return true;
  }

  @Override
  public Abilities abilities(Location location) {
    if (isFolder(location)) {
      return ofAnyFiles("Folder")
          .with(
              Ability.HISTORY,
              Ability.REPLACE_SOME,
              Ability.EVOLVE,
              Ability.RESUME,
              Ability.CLUSTER_WRITE)
          .without(
              Ability.MERGE,
              "cannot change rows in place, as its readers take every file for current; load into a database or a lake");
    }
    if (isFile(location)) {
      String remedy = "; load into a folder, as in --to exports/";
      return ofAnyFiles("One file")
          .without(Ability.MERGE, "cannot change rows in place; load into a database or a lake")
          .without(Ability.REPLACE_SOME, "is only ever written whole" + remedy)
          .without(Ability.HISTORY, "keeps no history, as one file has no place for it" + remedy)
          .without(Ability.EVOLVE, "is only ever written whole, with the source's columns" + remedy)
          .without(
              Ability.RESUME,
              "is written in one go, and has no history to tell a finished load by" + remedy)
          .without(
              Ability.CLUSTER_WRITE,
              "tasks cannot write side by side; load into a folder of Parquet files, as in --to exports/");
    }
    return ofAnyFiles("Files")
        .without(
            Ability.WRITE,
            location.scheme().isEmpty() && location.hasExtension("ducklake")
                ? "is no file that Waybill writes; write a lake as ducklake:" + location
                : "is no kind of target; name a DuckDB file as NAME.duckdb or duckdb:PATH, a file as NAME.parquet, .csv, .jsonl, .xlsx or .arrow, a folder as NAME/, or a server by a URL such as postgresql://USER@HOST/DATABASE");
  }

  private static Abilities ofAnyFiles(String system) {
    return Abilities.of(
        system,
        Ability.READ,
        Ability.FILES,
        Ability.REREAD,
        Ability.CLUSTER_READ,
        Ability.WRITE,
        Ability.FILE_LAYOUT,
        Ability.VIA);
  }

  @Override
  public Source openSource(SourceRequest request, LoadContext context) {
    return FileSource.open(request, context);
  }

  @Override
  public Target openTarget(TargetRequest request, LoadContext context) {
    Location location = request.location();
    if (isFolder(location)) {
      return new FolderTarget(folder(location, context), null, request, context);
    }
    if (location.isStandardStream()) {
      StreamPlace stream = new StreamPlace(request, context);
      return SingleFileTarget.open(request, stream.name(), () -> stream, context);
    }
    return SingleFileTarget.open(request, pathOf(location), () -> file(location, context), context);
  }

  @Override
  public Target openVia(Target database, TargetRequest request, LoadContext context) {
    return new PublishingTarget(
        database, folder(requireNonNull(request.publishing()).via(), context), request, context);
  }

  /** Takes a location for a folder, whether or not it ends with a slash. */
  private static Folder folder(Location location, LoadContext context) {
    if (location.scheme().isEmpty()) {
      return new LocalFolder(path(location), context);
    }
    if (!isStore(location)) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          "cannot write files to %s; name a folder on this machine, or an s3://, gs:// or az:// URL"
              .formatted(location));
    }
    return new StoreFolder(store(location, context), context);
  }

  private static FilePlace file(Location location, LoadContext context) {
    return location.scheme().isEmpty()
        ? new LocalFilePlace(path(location), context)
        : new StoreFilePlace(store(location, context), context);
  }

  private static boolean isStore(Location location) {
    return !location.isWeb() && ObjectStore.serves(location);
  }

  private static ObjectStore store(Location location, LoadContext context) {
    return context.own(ObjectStore.open(StoreUrl.parse(location), context.cancellation()));
  }

  private static Path path(Location location) {
    return Disk.resolve(Path.of(""), FilePaths.expandHome(location.text()));
  }

  /** Whether a location is a folder that a load can write to. */
  private static boolean isFolder(Location location) {
    String text = pathOf(location);
    return text.endsWith("/")
        || (!text.isEmpty()
            && !location.isStandardStream()
            && location.scheme().isEmpty()
            && (text.endsWith(File.separator)
                || new File(FilePaths.expandHome(text)).isDirectory()));
  }

  /** Whether a location has the name of a file that a load can write. */
  private static boolean isFile(Location location) {
    return location.isStandardStream() || SingleFormat.isNamedBy(pathOf(location));
  }

  /** Empty unless the location is on this machine or in a store. */
  private static String pathOf(Location location) {
    if (location.scheme().isEmpty()) {
      return location.text();
    }
    return isStore(location) ? "/" + StoreUrl.parse(location).key() : "";
  }
}
