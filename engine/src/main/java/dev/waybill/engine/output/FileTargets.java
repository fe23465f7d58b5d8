package dev.waybill.engine.output;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Mode;
import dev.waybill.api.Texts;
import dev.waybill.api.target.Target;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.engine.Session;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Tells which locations are local files or folders, and opens them. */
public final class FileTargets {
  private FileTargets() {}

  /** The target at a location, or null if the location is neither a known file nor a folder. */
  public static @Nullable Target open(
      Location location, OutputOptions options, Mode mode, boolean writable, Session session) {
    String text = location.text();
    if (text.isEmpty() || !location.scheme().isEmpty()) {
      return null;
    }
    Path path =
        resolve(
            Path.of(""),
            text.startsWith("~/") ? System.getProperty("user.home") + text.substring(1) : text);
    if (text.endsWith("/") || text.endsWith(File.separator) || Files.isDirectory(path)) {
      return new FolderTarget(path, options, mode, writable, session);
    }
    TextEncoding textEncoding = TextEncoding.named(text);
    if (textEncoding == null && !location.hasExtension("parquet")) {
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
    return new FileTarget(
        path, textEncoding != null ? textEncoding : new ParquetEncoding(options), mode, session);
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

  static Path resolve(Path folder, String name) {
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
