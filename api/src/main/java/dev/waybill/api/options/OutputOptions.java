package dev.waybill.api.options;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How to write files.
 *
 * @param partitionBy columns whose values name folders, such as {@code year=2031}
 * @param compression null for the format's default
 * @param fileSize the bytes after which to start another file; null for the default
 * @param format for a stream; null for CSV, and for a file, whose name decides
 */
public record OutputOptions(
    List<String> partitionBy,
    @Nullable String compression,
    @Nullable Long fileSize,
    @Nullable OutputFormat format)
    implements Serializable {
  public static final OutputOptions DEFAULT = new OutputOptions(List.of(), null, null);

  public OutputOptions(
      List<String> partitionBy, @Nullable String compression, @Nullable Long fileSize) {
    this(partitionBy, compression, fileSize, null);
  }

  /** For a stream in this format. */
  public static OutputOptions of(OutputFormat format) {
    return new OutputOptions(List.of(), null, null, format);
  }

  public boolean isDefault() {
    return partitionBy.isEmpty() && compression == null && fileSize == null && format == null;
  }
}
