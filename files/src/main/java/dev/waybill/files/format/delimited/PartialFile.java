package dev.waybill.files.format.delimited;

import static java.util.Objects.requireNonNull;

import dev.waybill.files.format.InputFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.function.LongConsumer;

/**
 * Some bytes of a file that is not packed. A range that does not start the file starts with the
 * line break before its first record, so that no value is taken for a byte order mark.
 */
record PartialFile(InputFile file, long from, long to) implements InputFile {
  static boolean endsFile(InputFile file) {
    return !(file instanceof PartialFile range) || range.to == range.file.size();
  }

  /**
   * The records between two offsets of a file.
   *
   * @param start 0 for the first row, wherever that is
   * @param line the one on which they start, unless that is the first row's
   */
  static TextLayout of(TextLayout whole, long start, long end, long line) {
    return start == 0
        ? whole.of(new PartialFile(whole.file(), 0, end))
        : whole.from(new PartialFile(whole.file(), start - 1, end), line);
  }

  @Override
  public String name() {
    return file.name();
  }

  @Override
  public long size() {
    return to - from;
  }

  @Override
  public InputStream open(LongConsumer progress) throws IOException {
    return requireNonNull(file.seekable()).open(from, to - from);
  }

  @Override
  public Path local() {
    throw new UnsupportedOperationException("text is read as a stream");
  }
}
