package dev.waybill.files.format.fixed;

import dev.waybill.api.options.FileOptions;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.TextStream;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/**
 * Text of fixed widths, seen as delimited text with the same lines. It then has the same headers,
 * types and rejects.
 */
public record FixedWidthFile(InputFile file, FileOptions options) implements InputFile {
  /** A comma would say that the decimal mark is the point. */
  static final byte DELIMITER = '|';

  public static List<InputFile> of(List<InputFile> files, FileOptions options) {
    return files.stream().<InputFile>map(file -> new FixedWidthFile(file, options)).toList();
  }

  /** The options that read what such files give. */
  public static FileOptions optionsFor(FileOptions given) {
    return given.toBuilder()
        .widths(List.of())
        .delimiter(Character.toString(DELIMITER))
        .quote("\"")
        .encoding(null)
        .build();
  }

  /** The widths that the columns of spaces in some lines suggest. */
  public static List<Integer> likelyWidths(List<String> lines) {
    BitSet used = new BitSet();
    for (String line : lines) {
      int[] characters = line.codePoints().toArray();
      IntStream.range(0, characters.length).filter(i -> characters[i] != ' ').forEach(used::set);
    }
    List<Integer> widths = new ArrayList<>();
    for (int start = 0; start < used.length(); ) {
      int gap = used.nextClearBit(used.nextSetBit(start));
      // A field takes half of the gap, as longer values may grow to the right or to the left.
      int end = gap == used.length() ? gap : (gap + used.nextSetBit(gap) + 1) / 2;
      widths.add(end - start);
      start = end;
    }
    return widths;
  }

  @Override
  public String name() {
    return file.name();
  }

  @Override
  public long size() {
    return file.size();
  }

  @Override
  public InputStream open(LongConsumer progress) {
    return new FieldCutter(
        file.name(), TextStream.open(file, options.encoding(), progress), options);
  }

  @Override
  public Path local() {
    throw new UnsupportedOperationException("text is read as a stream");
  }

  @Override
  public boolean isRemote() {
    return file.isRemote();
  }
}
