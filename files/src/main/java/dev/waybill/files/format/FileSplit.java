package dev.waybill.files.format;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.LoadContext;
import dev.waybill.api.source.Scan;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * Files that follow each other in a table, or a part of one file, with the way to read them as the
 * whole table is read.
 *
 * @param first the index of the first among the table's files
 * @param bytes its share of them
 */
public record FileSplit(int first, int count, long bytes, FileSplit.Reader reader)
    implements Serializable {
  /** A task's query may name each of its files. */
  private static final int MOST_FILES = 100;

  /** A format's decisions about a table, as plain data. */
  public interface Reader extends Serializable {
    /** The scan's origins count among all of the table's files. */
    Scan open(int first, List<InputFile> files, LoadContext context);
  }

  /** A format's scan whose decisions rest on values, so that no task could make them anew. */
  public interface Decided {
    /** Splits of about this size, in the order of the rows. */
    List<FileSplit> splitsOfSize(long bytes);
  }

  /**
   * Groups the whole files from {@code from} to before {@code to} into splits of about this size.
   */
  public static List<FileSplit> of(
      List<InputFile> files, int from, int to, long bytes, Reader reader) {
    List<FileSplit> splits = new ArrayList<>();
    int first = from;
    long size = 0;
    for (int next = from; next < to; ) {
      size += files.get(next++).size();
      if (next == to || next - first == MOST_FILES || size + files.get(next).size() > bytes) {
        splits.add(new FileSplit(first, next - first, size, reader));
        first = next;
        size = 0;
      }
    }
    return splits;
  }

  /** Where another process finds this split's files, given all of the table's. */
  public List<PortableFile> addresses(List<? extends InputFile> files) {
    return files.subList(first, first + count).stream()
        .map(file -> requireNonNull(file.portable()))
        .toList();
  }
}
