package dev.waybill.files.format.parquet;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.LoadContext;
import dev.waybill.api.concurrent.FirstFailure;
import dev.waybill.api.concurrent.Threads;
import dev.waybill.files.format.InputFile;
import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Hands out some columns of Parquet files as small local files, in order, and fetches the next ones
 * meanwhile. It holds only a few footers at a time. Not thread-safe.
 */
public final class PieceStream implements AutoCloseable {
  private static final int FOOTERS_HELD = 64;
  private static final int FOOTERS_AT_ONCE = 8;

  /**
   * Some rows of a file.
   *
   * @param file its index
   * @param firstRow counted from 0
   * @param layout equal for pieces that have the same columns
   * @param local the caller closes it, before it takes the next
   */
  public record Rows(int file, long firstRow, long count, String layout, LocalPiece local) {}

  /** The files to read. Any thread may ask. */
  public interface Inputs {
    int count();

    InputFile open(int index);

    /** Whether to fetch the column that has this name and field id. */
    boolean wants(String name, @Nullable Long id);

    /** Hears how many rows a file's footer counts, and may refuse it. */
    void check(int index, long rows);
  }

  private final Inputs inputs;
  private final LoadContext context;
  private Iterator<DividedFile.Piece> pieces = Collections.emptyIterator();
  private @Nullable PieceQueue queue;
  private int opened;

  public PieceStream(Inputs inputs, LoadContext context) {
    this.inputs = inputs;
    this.context = context;
  }

  /** Null after the last. */
  public @Nullable Rows next() {
    while (!pieces.hasNext()) {
      close();
      if (opened == inputs.count()) {
        return null;
      }
      int first = opened;
      opened = Math.min(inputs.count(), first + FOOTERS_HELD);
      List<DividedFile.Piece> some =
          Threads.runAll(
                  "footer",
                  opened - first,
                  FOOTERS_AT_ONCE,
                  i -> divide(first + i),
                  new FirstFailure())
              .stream()
              .flatMap(List::stream)
              .toList();
      queue = new PieceQueue(some, context);
      pieces = some.iterator();
    }
    DividedFile.Piece piece = pieces.next();
    return new Rows(
        piece.file().index(),
        piece.firstRow(),
        piece.rows(),
        piece.file().footer().layout(),
        requireNonNull(queue).take());
  }

  private List<DividedFile.Piece> divide(int index) {
    DividedFile file = new DividedFile(inputs.open(index), index, this::narrow, false, context);
    inputs.check(index, file.footer().rows());
    return file.footer().isDivisible() ? file.pieces(new BitSet()) : List.of(file.whole());
  }

  private Footer narrow(Footer all) {
    List<String> names = all.names();
    List<Integer> chosen =
        IntStream.range(0, names.size())
            .filter(i -> inputs.wants(names.get(i), all.id(i)))
            .boxed()
            .toList();
    // One column at least stands for the rows.
    return all.isDivisible() ? all.only(chosen.isEmpty() ? List.of(0) : chosen) : all;
  }

  @Override
  public void close() {
    if (queue != null) {
      queue.close();
      queue = null;
    }
  }
}
