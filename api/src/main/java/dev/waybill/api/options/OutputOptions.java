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
 */
public record OutputOptions(
    List<String> partitionBy, @Nullable String compression, @Nullable Long fileSize)
    implements Serializable {
  public static final OutputOptions DEFAULT = new OutputOptions(List.of(), null, null);

  public boolean isDefault() {
    return partitionBy.isEmpty() && compression == null && fileSize == null;
  }
}
