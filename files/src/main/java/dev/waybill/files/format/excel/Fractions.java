package dev.waybill.files.format.excel;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.Texts;
import dev.waybill.api.source.Origins;
import dev.waybill.files.format.notation.ByteText;
import org.jspecify.annotations.Nullable;

/**
 * How many places the numbers of a column have. A text cell such as {@code 1.10} says that its zero
 * matters, if others have not as many places: as a number it would equal {@code 1.1}.
 */
final class Fractions {
  /** A bit for each number of places. */
  private long lengths;

  private @Nullable String withZero;
  private long withZeroOrigin;

  void observe(Cell cell, long origin) {
    long length = lengthOf(cell);
    lengths |= length;
    if (withZero == null && length != 0 && endsWithZero(cell)) {
      withZero = cell.text();
      withZeroOrigin = origin;
    }
  }

  boolean differByZeros() {
    return withZero != null && Long.bitCount(lengths) > 1;
  }

  /** Whether a cell that was not observed may change that. */
  boolean isNew(Cell cell) {
    return withZero == null
        ? endsWithZero(cell) && lengthOf(cell) != 0
        : !differByZeros() && (lengthOf(cell) & ~lengths) != 0;
  }

  String describe(Origins origins) {
    return Texts.quote(requireNonNull(withZero)) + " (" + origins.place(withZeroOrigin) + ")";
  }

  private static boolean endsWithZero(Cell cell) {
    return cell.kind() == Cell.Kind.TEXT && cell.bytes()[cell.to() - 1] == '0';
  }

  /** The bit of a cell that is only digits and a point between them; else 0. */
  private static long lengthOf(Cell cell) {
    int point = -1;
    for (int at = cell.from(); at < cell.to(); at++) {
      if (cell.bytes()[at] == '.' && point < 0) {
        point = at;
      } else if (!ByteText.isDigit(cell.bytes()[at])) {
        return 0;
      }
    }
    return point <= cell.from() ? 0 : 1L << Math.min(Long.SIZE - 1, cell.to() - point - 1);
  }
}
