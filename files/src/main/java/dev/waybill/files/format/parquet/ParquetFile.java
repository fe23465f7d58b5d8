package dev.waybill.files.format.parquet;

import dev.waybill.api.LoadContext;
import dev.waybill.api.ScratchBudget;
import dev.waybill.api.Texts;
import dev.waybill.api.concurrent.FirstFailure;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.Ranges;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.lang.ref.SoftReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One Parquet file, local or remote: its footer, and its rows in splits. A split becomes a complete
 * local Parquet file, with verified checksums, whose footer knows only the chunks that were
 * fetched.
 */
public final class ParquetFile {
  private static final long LARGEST_SPLIT = 16 << 20;
  private static final int SPLITS_IN_THE_LIMIT = 16;

  /** Reading past this much costs less than another request. */
  private static final long LONGEST_GAP = 16 << 10;

  /** In place of a split's row groups: the file as it is. */
  private static final int WHOLE = -1;

  private static final int BUFFER_BYTES = 1 << 16;
  private static final int FOOTERS_HELD = 64;
  static final int FOOTERS_AT_ONCE = 8;

  private final InputFile input;
  private final int index;
  private final Ranges ranges;
  private final UnaryOperator<Footer> narrowing;
  private final boolean textAsBytes;
  private final LoadContext context;

  /** The footers of thousands of files may not fit the heap, and can be fetched again. */
  private SoftReference<@Nullable Footer> kept = new SoftReference<>(null);

  /**
   * @param index the file's position among those of its table
   * @param narrowing leaves the columns to fetch
   * @param textAsBytes whether splits with rows call their text bytes
   */
  ParquetFile(
      InputFile input,
      int index,
      UnaryOperator<Footer> narrowing,
      boolean textAsBytes,
      LoadContext context) {
    this.input = input;
    this.index = index;
    this.narrowing = narrowing;
    this.textAsBytes = textAsBytes;
    this.context = context;
    ranges = Ranges.of(input);
  }

  /** A file with all of its columns. Nothing is read yet. */
  public static ParquetFile of(InputFile input, LoadContext context) {
    return new ParquetFile(input, 0, all -> all, false, context);
  }

  /** Which columns of a table's files to fetch. */
  public interface ColumnChoice {
    boolean wants(String name, @Nullable Long fieldId);
  }

  /**
   * The splits of a table's files, in order. Only a few footers are fetched and held at a time.
   *
   * @param inputs opens the file with an index, on any thread
   * @param check sees each file before its splits, and may refuse it
   */
  public static Iterator<RowGroupSplit> splitsOf(
      int count,
      IntFunction<InputFile> inputs,
      ColumnChoice columns,
      Consumer<ParquetFile> check,
      LoadContext context) {
    IntFunction<List<RowGroupSplit>> splitsOfFile =
        index -> {
          ParquetFile file =
              new ParquetFile(
                  inputs.apply(index), index, all -> narrow(all, columns), false, context);
          check.accept(file);
          return file.footer().isDivisible() ? file.splits(new BitSet()) : List.of(file.whole());
        };
    return IntStream.iterate(0, first -> first < count, first -> first + FOOTERS_HELD)
        .mapToObj(
            first ->
                Threads.runAll(
                    "footer",
                    Math.min(FOOTERS_HELD, count - first),
                    FOOTERS_AT_ONCE,
                    i -> splitsOfFile.apply(first + i),
                    new FirstFailure()))
        .flatMap(files -> files.stream().flatMap(List::stream))
        .iterator();
  }

  private static Footer narrow(Footer all, ColumnChoice columns) {
    List<String> names = all.names();
    List<Integer> chosen =
        IntStream.range(0, names.size())
            .filter(i -> columns.wants(names.get(i), all.id(i)))
            .boxed()
            .toList();
    // At least one column is fetched, so that the rows can be counted.
    return all.isDivisible() ? all.only(chosen.isEmpty() ? List.of(0) : chosen) : all;
  }

  /**
   * Local files that end as these do, for DuckDB's functions that read only footers. The rest of a
   * remote file's copy is a hole.
   *
   * @param inputs opens the file with an index, on any thread
   */
  public static List<Path> localFooters(
      int count, IntFunction<InputFile> inputs, LoadContext context) {
    return Threads.runAll(
        "footer",
        count,
        FOOTERS_AT_ONCE,
        index -> of(inputs.apply(index), context).localFooter(),
        new FirstFailure());
  }

  private Path localFooter() {
    if (input.ranges() == null) {
      return input.local();
    }
    byte[] ending = Footer.fetchEnding(input, input.size(), ranges);
    Path copy = context.scratch().get().resolve("footer-" + UUID.randomUUID() + ".parquet");
    try (RandomAccessFile sparse = new RandomAccessFile(copy.toFile(), "rw")) {
      sparse.seek(input.size() - ending.length);
      sparse.write(ending);
      return copy;
    } catch (IOException e) {
      throw LocalSplit.notCopied(input, e);
    }
  }

  /** As its footer counts them. */
  public long rows() {
    return footer().rows();
  }

  /** The value of one of the writer's own entries in the footer, if it has that entry. */
  public @Nullable String entry(String key) {
    return footer().entry(key);
  }

  /** Equal for files whose splits have the same columns. */
  public String layout() {
    return footer().layout();
  }

  InputFile input() {
    return input;
  }

  /** Its position among the files of its table. */
  public int index() {
    return index;
  }

  synchronized Footer footer() {
    Footer footer = kept.get();
    if (footer == null) {
      long size = input.ranges() != null ? input.size() : input.local().toFile().length();
      footer = narrowing.apply(Footer.fetch(input, size, ranges));
      kept = new SoftReference<>(footer);
    }
    return footer;
  }

  /** The same file with only one of the columns that this has. */
  ParquetFile column(int column) {
    return new ParquetFile(
        input, index, all -> narrowing.apply(all).only(List.of(column)), textAsBytes, context);
  }

  List<RowGroupSplit> splits(BitSet skippedGroups) {
    Footer footer = footer();
    long largest = Math.min(LARGEST_SPLIT, context.budget().limit() / SPLITS_IN_THE_LIMIT);
    List<RowGroupSplit> splits = new ArrayList<>();
    long row = 0;
    for (int group = 0; group < footer.rowGroups(); row += footer.rows(group++)) {
      long rows = footer.rows(group);
      if (rows == 0 || skippedGroups.get(group)) {
        continue;
      }
      long bytes = footer.ranges(group).stream().mapToLong(Footer.Range::length).sum();
      RowGroupSplit last = splits.isEmpty() ? null : splits.get(splits.size() - 1);
      if (last != null && last.endGroup() == group && last.bytes() + bytes <= largest) {
        splits.set(
            splits.size() - 1,
            new RowGroupSplit(
                this,
                last.firstGroup(),
                group + 1,
                last.firstRow(),
                last.rows() + rows,
                last.bytes() + bytes));
      } else {
        splits.add(new RowGroupSplit(this, group, group + 1, row, rows, bytes));
      }
    }
    return splits;
  }

  /** For a file whose chunks cannot be cut out. */
  private RowGroupSplit whole() {
    return new RowGroupSplit(this, WHOLE, WHOLE, 0, footer().rows(), input.size());
  }

  ScratchBudget.Claim claim() {
    return context
        .budget()
        .claim(
            "a row group of " + Texts.printable(input.name()), "name fewer columns with --select");
  }

  /** A file with the columns and the footer's entries, and no rows. */
  public LocalSplit withoutRows() {
    return download(new RowGroupSplit(this, 0, 0, 0, 0, 0), claim());
  }

  /** A file with the statistics of all row groups. It ends where their rows would be. */
  LocalSplit statistics() {
    byte[] ending = footer().ending(0, footer().rowGroups());
    return LocalSplit.write(input, ending, 0, out -> {}, claim(), context);
  }

  /** The result takes over the claim. */
  LocalSplit download(RowGroupSplit split, ScratchBudget.Claim claim) {
    LocalSplit local = fetch(split, claim);
    try {
      if (split.rows() > 0) {
        new PageChecksums(local, context).check(all -> all, split.firstRow(), 1);
      }
      return local;
    } catch (RuntimeException e) {
      local.close();
      throw e;
    }
  }

  private LocalSplit fetch(RowGroupSplit split, ScratchBudget.Claim claim) {
    if (split.firstGroup() == WHOLE) {
      Footer.Range rest = new Footer.Range(Footer.MARK.length, split.bytes() - Footer.MARK.length);
      return LocalSplit.write(
          input, new byte[0], rest.length(), out -> copy(List.of(rest), out), claim, context);
    }
    Footer footer = textAsBytes && split.rows() > 0 ? footer().withTextAsBytes() : footer();
    List<Footer.Range> chunks = new ArrayList<>();
    for (int group = split.firstGroup(); group < split.endGroup(); group++) {
      chunks.addAll(footer.ranges(group));
    }
    byte[] ending = footer.ending(split.firstGroup(), split.endGroup());
    return LocalSplit.write(input, ending, split.bytes(), out -> copy(chunks, out), claim, context);
  }

  private void copy(List<Footer.Range> chunks, OutputStream out) throws IOException {
    byte[] buffer = new byte[BUFFER_BYTES];
    for (int first = 0, end = 1; first < chunks.size(); first = end++) {
      while (end < chunks.size() && isNear(chunks.get(end - 1), chunks.get(end))) {
        end++;
      }
      long position = chunks.get(first).offset();
      try (InputStream in = ranges.open(position, chunks.get(end - 1).end() - position)) {
        for (Footer.Range chunk : chunks.subList(first, end)) {
          in.skipNBytes(chunk.offset() - position);
          for (position = chunk.offset(); position < chunk.end(); ) {
            int count = in.read(buffer, 0, (int) Math.min(buffer.length, chunk.end() - position));
            if (count < 0) {
              throw Footer.damaged(input, "it ends early");
            }
            out.write(buffer, 0, count);
            position += count;
          }
        }
      }
    }
  }

  private static boolean isNear(Footer.Range before, Footer.Range after) {
    return after.offset() >= before.end() && after.offset() - before.end() <= LONGEST_GAP;
  }
}
