package dev.waybill.folder;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Mode;
import dev.waybill.api.Texts;
import dev.waybill.api.legacy.OldTarget;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.storage.ObjectStore;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.write.ParquetOptions;
import dev.waybill.files.write.TextFileWriter;
import java.io.File;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Tells which locations are files or folders, here or in a store, and opens them. */
public final class FileTargets {
  private FileTargets() {}

  /** The target at a location, or null if the location is neither a known file nor a folder. */
  public static @Nullable OldTarget open(
      Location location, OutputOptions options, Mode mode, boolean writable, LoadContext context) {
    boolean local = location.scheme().isEmpty();
    if (isFolder(location)) {
      return openFolder(location, FolderLayout.PLAIN, options, mode, writable, context);
    }
    if (!isFile(location)) {
      return null;
    }
    TextFileWriter textEncoding = TextFileWriter.named(pathOf(location));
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
    Encoding encoding =
        textEncoding != null
            ? new TextEncoding(textEncoding)
            : new ParquetEncoding(ParquetOptions.of(options));
    return local
        ? new FileTarget(path(location), encoding, mode, context)
        : new StoreFileTarget(store(location, context), encoding, mode, context);
  }

  /** Opens a location as a folder, whether or not it ends with a slash. */
  static FolderTables<?> openFolder(
      Location location,
      FolderLayout layout,
      OutputOptions options,
      Mode mode,
      boolean writable,
      LoadContext context) {
    if (location.scheme().isEmpty()) {
      return new FolderTarget(path(location), layout, options, mode, writable, context);
    }
    if (!isStore(location)) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_LOCATION,
          "cannot write files to %s; name a folder on this machine, or an s3://, gs:// or az:// URL"
              .formatted(location));
    }
    return new StoreFolderTarget(
        store(location, context), layout, options, mode, writable, context);
  }

  private static boolean isStore(Location location) {
    return !location.isWeb() && ObjectStore.serves(location);
  }

  private static ObjectStore store(Location location, LoadContext context) {
    return context.own(ObjectStore.open(StoreUrl.parse(location), context.cancellation()));
  }

  private static Path path(Location location) {
    return Disk.resolve(Path.of(""), expanded(location.text()));
  }

  /** Whether a location is a folder that a load can write to. */
  public static boolean isFolder(Location location) {
    String text = pathOf(location);
    return text.endsWith("/")
        || (!text.isEmpty()
            && location.scheme().isEmpty()
            && (text.endsWith(File.separator) || new File(expanded(text)).isDirectory()));
  }

  /** Whether a location has the name of a file that a load can write. */
  public static boolean isFile(Location location) {
    String text = pathOf(location);
    return TextFileWriter.named(text) != null || UniqueNames.fold(text).endsWith(".parquet");
  }

  /** Empty unless the location is on this machine or in a store. */
  private static String pathOf(Location location) {
    if (location.scheme().isEmpty()) {
      return location.text();
    }
    return isStore(location) ? "/" + StoreUrl.parse(location).key() : "";
  }

  private static String expanded(String path) {
    return path.startsWith("~/") ? System.getProperty("user.home") + path.substring(1) : path;
  }
}
