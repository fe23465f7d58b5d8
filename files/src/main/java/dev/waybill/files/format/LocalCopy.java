package dev.waybill.files.format;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/**
 * A file on this machine that is not packed.
 *
 * @param name what messages call it, which may be where it was copied from
 */
public record LocalCopy(String name, Path local) implements InputFile {
  public static LocalCopy of(InputFile file) {
    return new LocalCopy(file.name(), file.local());
  }

  public static List<LocalCopy> of(List<String> names, List<Path> files) {
    return IntStream.range(0, files.size())
        .mapToObj(i -> new LocalCopy(names.get(i), files.get(i)))
        .toList();
  }

  @Override
  public long size() {
    return local.toFile().length();
  }

  @Override
  public InputStream open(LongConsumer progress) throws IOException {
    return Files.newInputStream(local);
  }
}
