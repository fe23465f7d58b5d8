package dev.waybill.engine.output;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.api.target.Target;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.engine.Session;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Tells which locations are files or folders, here or in a store, and opens them. */
public final class FileTargets {
  private FileTargets() {}

  /** The target at a location, or null if the location is neither a known file nor a folder. */
  public static @Nullable Target open(
      Location location, OutputOptions options, Mode mode, boolean writable, Session session) {
    boolean local = location.scheme().isEmpty();
    if (location.text().isEmpty() || !(local || isStore(location))) {
      return null;
    }
    String text = local ? location.text() : "/" + StoreUrl.parse(location).key();
    if (text.endsWith("/")
        || (local && (text.endsWith(File.separator) || Files.isDirectory(path(location))))) {
      return openFolder(location, FolderLayout.PLAIN, options, mode, writable, session);
    }
    TextEncoding textEncoding = TextEncoding.named(text);
    if (textEncoding == null && !UniqueNames.fold(text).endsWith(".parquet")) {
      return null;
    }
    if (!options.partitionBy().isEmpty() || options.fileSize() != null) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "--partition-by and --file-size make several files, and %s is one; name a folder, as in --to exports/"
              .formatted(location));
    }
    if (textEncoding != null
        && options.compression() != null
        && !UniqueNames.fold(options.compression()).equals(textEncoding.compression())) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "--compression %s does not agree with the name %s; end a text file's name in .gz for gzip or .zst for zstd"
              .formatted(Texts.quote(options.compression()), location));
    }
    Encoding encoding = textEncoding != null ? textEncoding : new ParquetEncoding(options);
    return local
        ? new FileTarget(path(location), encoding, mode, session)
        : new StoreFileTarget(store(location, session), encoding, mode, session);
  }

  /** Opens a location as a folder, whether or not it ends with a slash. */
  static FolderTables<?> openFolder(
      Location location,
      FolderLayout layout,
      OutputOptions options,
      Mode mode,
      boolean writable,
      Session session) {
    if (location.scheme().isEmpty()) {
      return new FolderTarget(path(location), layout, options, mode, writable, session);
    }
    if (!isStore(location)) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          "cannot write files to %s; name a folder on this machine, or an s3://, gs:// or az:// URL"
              .formatted(location));
    }
    return new StoreFolderTarget(
        store(location, session), layout, options, mode, writable, session);
  }

  /** The folder of a table's files below a folder that is a target, ending in a slash. */
  public static String folderOf(TableName table) {
    return String.join("/", FolderLayout.PLAIN.steps(table)) + "/";
  }

  private static boolean isStore(Location location) {
    return !location.isWeb() && ObjectStore.serves(location);
  }

  private static ObjectStore store(Location location, Session session) {
    return session.own(
        ObjectStore.open(StoreUrl.parse(location), session.context().cancellation()));
  }

  private static Path path(Location location) {
    String text = location.text();
    return resolve(
        Path.of(""),
        text.startsWith("~/") ? System.getProperty("user.home") + text.substring(1) : text);
  }

  /** Refuses options that a target which is not files would ignore. */
  public static void requireNoOptions(Location location, OutputOptions options) {
    if (!options.equals(OutputOptions.DEFAULT)) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "--partition-by, --compression and --file-size are for files, and %s is none; leave them out, or name a folder, as in --to exports/"
              .formatted(location));
    }
  }

  /** Spells a user's text as one step of a path. */
  public static String nameFor(String text) {
    return FolderNames.of(text);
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
