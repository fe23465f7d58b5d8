package dev.waybill.files.format.delimited;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record in the head of a file. Its values are made only when they are asked for, since the
 * widths alone settle most files.
 */
final class HeadLine {
  /** The characters for which an export puts a value in quotes. */
  private static final String SPECIAL = "\",;|\t\r\n";

  /**
   * @param cells without spaces around, as far as the limit on columns
   * @param filled how many of them are not empty
   * @param quoted how many of those are in quotes
   * @param quotedBlanks how many of the empty ones are
   * @param quotesNeedlessly whether a filled one is in quotes, though it has no quote, line break,
   *     usual delimiter or leading space
   */
  record Values(
      List<String> cells, int filled, int quoted, int quotedBlanks, boolean quotesNeedlessly) {}

  final int width;
  final RecordCursor.Fault fault;
  final boolean hasPad;
  final boolean lacksPad;
  final boolean isEmptyQuotes;
  final boolean hasQuotedField;
  final int start;
  final int end;
  final long number;
  final int next;
  final long nextNumber;

  /** How many blank lines there are above it in all. */
  final int blanksAbove;

  final Dialect dialect;
  private final byte[] bytes;
  private @Nullable Values values;

  /** The cursor's current record. */
  HeadLine(Dialect dialect, RecordCursor record, int blanksAbove) {
    this.dialect = dialect;
    this.blanksAbove = blanksAbove;
    bytes = record.bytes;
    width = record.fieldCount;
    fault = record.fault;
    hasPad = record.hasPad;
    lacksPad = record.lacksPad;
    isEmptyQuotes = record.isEmptyQuotes();
    hasQuotedField = record.hasQuotedField;
    start = record.start;
    end = record.end;
    number = record.line;
    next = record.position();
    nextNumber = record.nextLine();
  }

  boolean startsWithQuote() {
    return bytes[start] == dialect.quote();
  }

  int cellCount() {
    return Math.min(width, ReadLimits.MOST_COLUMNS + 1);
  }

  /** The cells of {@link #values}, which are not made before one is read. */
  List<String> cells() {
    if (values != null) {
      return values.cells();
    }
    return new AbstractList<>() {
      @Override
      public String get(int index) {
        return values().cells().get(index);
      }

      @Override
      public int size() {
        return cellCount();
      }
    };
  }

  Values values() {
    if (values == null) {
      values = readValues();
    }
    return values;
  }

  /** Takes the values of a line of the same dialect if it has the same text, and says whether. */
  boolean takeValuesOf(HeadLine other) {
    boolean same = Arrays.equals(bytes, start, next, other.bytes, other.start, other.next);
    if (same) {
      values = other.values();
    }
    return same;
  }

  private Values readValues() {
    RecordCursor record = new RecordCursor(dialect, bytes, start, next, number, cellCount());
    record.next();
    List<String> cells = new ArrayList<>(cellCount());
    int filled = 0;
    int quoted = 0;
    int quotedBlanks = 0;
    boolean needlessly = false;
    for (int i = 0; i < cellCount(); i++) {
      String text = record.isBlank(i) ? "" : record.text(i);
      String cell = strip(text);
      cells.add(cell);
      filled += cell.isEmpty() ? 0 : 1;
      if (record.isQuoted(i) && cell.isEmpty()) {
        quotedBlanks++;
      } else if (record.isQuoted(i)) {
        quoted++;
        needlessly = needlessly || !needsQuotes(text);
      }
    }
    return new Values(cells, filled, quoted, quotedBlanks, needlessly);
  }

  private static boolean needsQuotes(String value) {
    return value.startsWith(" ") || value.chars().anyMatch(c -> SPECIAL.indexOf(c) >= 0);
  }

  private static String strip(String cell) {
    int from = 0;
    int to = cell.length();
    while (from < to && isSpace(cell.charAt(from))) {
      from++;
    }
    while (to > from && isSpace(cell.charAt(to - 1))) {
      to--;
    }
    return cell.substring(from, to);
  }

  private static boolean isSpace(char c) {
    return Character.isWhitespace(c) || Character.isSpaceChar(c) || c == '\uFEFF';
  }
}
