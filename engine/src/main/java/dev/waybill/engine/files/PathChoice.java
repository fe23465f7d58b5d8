package dev.waybill.engine.files;

import dev.waybill.engine.format.FileOptions;
import org.jspecify.annotations.Nullable;

/**
 * Which columns the files' paths give.
 *
 * @param typed whether partition values get types as the text of a file does, or stay text
 * @param filename the name of the column for the file's name; null for none
 */
public record PathChoice(Partitions partitions, boolean typed, @Nullable String filename) {
  /** Which folders of the form {@code name=value} become columns. */
  public enum Partitions {
    NONE,
    /** Those in what the user named, and those that lead straight to it. */
    NEAR,
    ALL
  }

  public static PathChoice of(FileOptions options) {
    return new PathChoice(
        Partitions.NEAR, !options.allText(), options.withFilename() ? "filename" : null);
  }
}
