package dev.waybill.files.format.parquet;

import dev.waybill.api.LoadContext;
import dev.waybill.api.ScratchBudget;
import dev.waybill.api.Texts;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.Ranges;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file that is read in pieces. A piece becomes a complete Parquet file, whose footer
 * knows only the chunks that were fetched, so nothing else can be read from it.
 */
final class DividedFile {
  private static final long LARGEST_PIECE = 16 << 20;
  private static final int PIECES_IN_THE_LIMIT = 16;

  /** Reading past this much costs less than another request. */
  private static final long LONGEST_GAP = 16 << 10;

  /** In place of a piece's row groups: the file as it is. */
  private static final int WHOLE = -1;

  private static final int BUFFER_BYTES = 1 << 16;

  /**
   * Row groups that follow each other.
   *
   * @param firstRow counted from 0
   */
  record Piece(
      DividedFile file, int firstGroup, int endGroup, long firstRow, long rows, long bytes) {}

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
   * @param textAsBytes whether pieces with rows call their text bytes
   */
  DividedFile(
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

  InputFile input() {
    return input;
  }

  int index() {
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
  DividedFile column(int column) {
    return new DividedFile(
        input, index, all -> narrowing.apply(all).only(List.of(column)), textAsBytes, context);
  }

  List<Piece> pieces(BitSet skippedGroups) {
    Footer footer = footer();
    long largest = Math.min(LARGEST_PIECE, context.budget().limit() / PIECES_IN_THE_LIMIT);
    List<Piece> pieces = new ArrayList<>();
    long row = 0;
    for (int group = 0; group < footer.rowGroups(); row += footer.rows(group++)) {
      long rows = footer.rows(group);
      if (rows == 0 || skippedGroups.get(group)) {
        continue;
      }
      long bytes = footer.ranges(group).stream().mapToLong(Footer.Range::length).sum();
      Piece last = pieces.isEmpty() ? null : pieces.get(pieces.size() - 1);
      if (last != null && last.endGroup() == group && last.bytes() + bytes <= largest) {
        pieces.set(
            pieces.size() - 1,
            new Piece(
                this,
                last.firstGroup(),
                group + 1,
                last.firstRow(),
                last.rows() + rows,
                last.bytes() + bytes));
      } else {
        pieces.add(new Piece(this, group, group + 1, row, rows, bytes));
      }
    }
    return pieces;
  }

  /** For a file whose chunks cannot be cut out. */
  Piece whole() {
    return new Piece(this, WHOLE, WHOLE, 0, footer().rows(), input.size());
  }

  ScratchBudget.Claim claim() {
    return context
        .budget()
        .claim(
            "a row group of " + Texts.printable(input.name()), "name fewer columns with --select");
  }

  /** A file with the columns and no rows. */
  LocalPiece withoutRows() {
    return download(new Piece(this, 0, 0, 0, 0, 0), claim());
  }

  /** A file with the statistics of all row groups. It ends where their rows would be. */
  LocalPiece statistics() {
    byte[] ending = footer().ending(0, footer().rowGroups());
    return LocalPiece.write(input, ending, 0, out -> {}, claim(), context);
  }

  /** The result takes over the claim. */
  LocalPiece download(Piece piece, ScratchBudget.Claim claim) {
    LocalPiece local = fetch(piece, claim);
    try {
      if (piece.rows() > 0) {
        new PageChecksums(local, context).check(all -> all, piece.firstRow(), 1);
      }
      return local;
    } catch (RuntimeException e) {
      local.close();
      throw e;
    }
  }

  private LocalPiece fetch(Piece piece, ScratchBudget.Claim claim) {
    if (piece.firstGroup() == WHOLE) {
      Footer.Range rest = new Footer.Range(Footer.MARK.length, piece.bytes() - Footer.MARK.length);
      return LocalPiece.write(
          input, new byte[0], rest.length(), out -> copy(List.of(rest), out), claim, context);
    }
    Footer footer = textAsBytes && piece.rows() > 0 ? footer().withTextAsBytes() : footer();
    List<Footer.Range> chunks = new ArrayList<>();
    for (int group = piece.firstGroup(); group < piece.endGroup(); group++) {
      chunks.addAll(footer.ranges(group));
    }
    byte[] ending = footer.ending(piece.firstGroup(), piece.endGroup());
    return LocalPiece.write(input, ending, piece.bytes(), out -> copy(chunks, out), claim, context);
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
