package dev.waybill.engine.files;

import dev.waybill.engine.format.FileOptions;
import org.jspecify.annotations.Nullable;

/** The columns that files' paths give. */
public final class PathColumns {
  private PathColumns() {}

  /**
   * Which columns to add.
   *
   * @param filename the name of the column for the file's name; null for none
   */
  public record Choice(boolean partitions, @Nullable String filename) {
    static Choice of(FileOptions options) {
      return new Choice(true, options.withFilename() ? "filename" : null);
    }
  }
}
