package dev.waybill.kit.file.upkeep;

import dev.waybill.api.Texts;
import java.util.Collection;
import java.util.function.ToLongFunction;

/** Some files, and their size together. */
public record FileCount(long files, long bytes) {
  public static final FileCount NONE = new FileCount(0, 0);

  public static <T> FileCount of(Collection<T> files, ToLongFunction<T> bytes) {
    return new FileCount(files.size(), files.stream().mapToLong(bytes).sum());
  }

  public FileCount plus(FileCount other) {
    return new FileCount(files + other.files, bytes + other.bytes);
  }

  @Override
  public String toString() {
    return "%s (%s)".formatted(Texts.count(files, "file"), Texts.size(bytes));
  }
}
