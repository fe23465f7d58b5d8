package dev.waybill.files.source;

import dev.waybill.api.options.FileOptions;
import dev.waybill.files.io.FilePaths;
import dev.waybill.files.io.LocalFile;
import dev.waybill.files.source.listing.ListedFile;
import org.jspecify.annotations.Nullable;

/**
 * Which columns the files' paths give.
 *
 * @param typed whether partition values get types as the text of a file does, or stay text
 * @param filename the name of the column for the file's name; null for none
 * @param likeGlob whether a name is spelled as by DuckDB's {@code glob}, with which a query may
 *     compare it
 */
public record PathChoice(
    Partitions partitions, boolean typed, @Nullable String filename, boolean likeGlob) {
  /** Which folders of the form {@code name=value} become columns. */
  public enum Partitions {
    NONE,
    /** Those in what the user named, and those that lead straight to it. */
    NEAR,
    ALL
  }

  public static PathChoice of(FileOptions options) {
    return new PathChoice(
        Partitions.NEAR, !options.allText(), options.withFilename() ? "filename" : null, false);
  }

  /** The value of the column for the file's name. */
  String nameOf(ListedFile listed) {
    return likeGlob && !listed.named() && listed.file() instanceof LocalFile file
        ? FilePaths.of(file.path().normalize())
        : listed.file().name();
  }
}
