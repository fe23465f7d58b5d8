package dev.waybill.files.source.listing;

import dev.waybill.api.type.UniqueNames;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The parts of a file's name. */
public final class FileNames {
  private static final Pattern PACKING =
      Pattern.compile("(?i)(?<=.)(\\.(gz|gzip|zst|zstd|bz2|xz|zip))+$");

  /** With the codec that Spark and others put before it. Digits alone are part of the name. */
  private static final Pattern EXTENSION =
      Pattern.compile(
          "(?i)(?<=.)(?:\\.(?:snappy|gz|gzip|zstd|lz4)(?=\\.))?\\.([a-z][a-z0-9]{0,7})$");

  private FileNames() {}

  /** The name without its folders. */
  static String last(String name) {
    return name.substring(name.lastIndexOf('/') + 1);
  }

  /** The extension under those of packing, in lower case; empty if there is none. */
  public static String extension(String name) {
    Matcher extension = EXTENSION.matcher(unpacked(name));
    return extension.find() ? UniqueNames.fold(extension.group(1)) : "";
  }

  /** The name without folders and extensions. */
  public static String stem(String name) {
    return EXTENSION.matcher(unpacked(name)).replaceFirst("");
  }

  private static String unpacked(String name) {
    return PACKING.matcher(last(name)).replaceFirst("");
  }
}
