package dev.waybill.files.format.delimited;

import dev.waybill.files.format.header.HeadRow;
import dev.waybill.files.format.header.HeaderSearch;
import java.util.ArrayList;
import java.util.List;

/** The head of a file as one dialect reads it, and where that puts the header. */
final class DialectCandidate {
  /** The share of rows that must have the width of a line below titles. */
  private static final double LEAST_AGREEMENT = 0.65;

  /** The characters for which an export puts a value in quotes. */
  private static final String SPECIAL = "\",;|\t\r\n";

  /**
   * A record that is not blank.
   *
   * @param cells its values without spaces around, as far as the limit on columns
   * @param filled how many of them are not empty
   * @param quoted how many of those are in quotes
   * @param quotesNeedlessly whether one is, though it has no quote, line break, usual delimiter or
   *     leading space
   * @param blanksAbove how many blank lines there are above it in all
   */
  record Line(
      List<String> cells,
      int width,
      int filled,
      int quoted,
      boolean quotesNeedlessly,
      RecordCursor.Fault fault,
      boolean hasPad,
      boolean lacksPad,
      int start,
      long number,
      int next,
      long nextNumber,
      int blanksAbove) {}

  final Dialect dialect;
  final List<Line> lines = new ArrayList<>();
  final HeaderSearch search;

  /** Whether some line without values is a row all the same, as a lone {@code ""} in it says. */
  private boolean hasMarkedRow;

  /** The index among the lines of the header or, if there is none, of the first row. */
  final int first;

  DialectCandidate(
      Dialect dialect, TextHead head, int from, long firstLine, boolean mayHaveTitles) {
    this.dialect = dialect;
    int mostFields = Math.min(ReadLimits.MOST_COLUMNS + 1, head.length + 1);
    RecordCursor records =
        new RecordCursor(dialect, head.bytes, from, head.length, firstLine, mostFields);
    int blanks = 0;
    int cellsLeft = 8 * ReadLimits.MOST_COLUMNS;
    while (lines.size() < HeaderSearch.HEAD_ROWS
        && cellsLeft > 0
        && records.next()
        && (head.isWholeFile || records.isComplete())) {
      List<String> cells = new ArrayList<>();
      int filled = 0;
      int quoted = 0;
      int quotedBlanks = 0;
      boolean needlessly = false;
      for (int i = 0; i < Math.min(records.fieldCount, mostFields); i++) {
        cells.add(records.isBlank(i) ? "" : strip(records.text(i)));
        filled += cells.get(i).isEmpty() ? 0 : 1;
        if (records.isQuoted(i) && cells.get(i).isEmpty()) {
          quotedBlanks++;
        } else if (records.isQuoted(i)) {
          quoted++;
          needlessly = needlessly || !needsQuotes(records.text(i));
        }
      }
      if (records.isComment || records.isBare() || (filled == 0 && records.fieldCount > 1)) {
        hasMarkedRow |= quotedBlanks > 0 && quotedBlanks < records.fieldCount;
        blanks++;
        continue;
      }
      cellsLeft -= cells.size();
      lines.add(
          new Line(
              cells,
              records.fieldCount,
              filled,
              quoted,
              needlessly,
              records.fault,
              records.hasPad,
              records.lacksPad,
              records.start,
              records.line,
              records.position(),
              records.nextLine(),
              blanks));
    }
    search = new HeaderSearch(headRows());
    first = mayHaveTitles ? search.titleRows(this::mayStartTable) : 0;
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

  Line top() {
    return lines.get(first);
  }

  int width() {
    return lines.isEmpty() ? 0 : top().width;
  }

  List<Line> below(int index) {
    return lines.subList(index + 1, lines.size());
  }

  /** Whether the very first line is a header or row that all others agree with. */
  boolean fitsEveryLine() {
    return first == 0 && top().fault == RecordCursor.Fault.NONE && agreement() == 1;
  }

  /**
   * Whether every name is in quotes, and values only where they must be. Spreadsheets do not write
   * that, and Waybill does where a reader could not tell its header or its rows of NULLs otherwise.
   */
  boolean quotesOnlyNames() {
    return first == 0 && quotesOnlyFirstLine();
  }

  private boolean quotesOnlyFirstLine() {
    Line top = lines.get(0);
    return top.quoted == top.width && below(0).stream().noneMatch(Line::quotesNeedlessly);
  }

  /** Whether quotes alone tell the top line from the rows. */
  boolean setsNamesApart() {
    return quotesOnlyNames()
        && top().quotesNeedlessly
        && below(0).stream().anyMatch(row -> row.quoted < row.filled);
  }

  /** The share of the rows below the top line that have its width; 1 if there are none. */
  double agreement() {
    return agreement(first);
  }

  private double agreement(int index) {
    List<Line> rows = below(index);
    int width = rowWidth(index);
    int agreeing = 0;
    for (Line row : rows) {
      agreeing += row.width == width && row.fault == RecordCursor.Fault.NONE ? 1 : 0;
    }
    return rows.isEmpty() ? 1 : (double) agreeing / rows.size();
  }

  /**
   * The fields of a row under this header: as many as it has, unless either it or nearly all of the
   * rows end in a delimiter that the other lacks.
   */
  int rowWidth(int index) {
    Line header = lines.get(index);
    int longer = 0;
    int shorter = 0;
    int same = 0;
    for (Line row : below(index)) {
      longer += row.width == header.width + 1 && endsEmpty(row) ? 1 : 0;
      shorter += row.width == header.width - 1 && endsEmpty(header) ? 1 : 0;
      same += row.width == header.width ? 1 : 0;
    }
    if (longer > 4 * same) {
      return header.width + 1;
    }
    return shorter > 4 * same ? header.width - 1 : header.width;
  }

  private static boolean endsEmpty(Line line) {
    return line.cells.get(line.cells.size() - 1).isEmpty();
  }

  private List<HeadRow> headRows() {
    List<HeadRow> rows = new ArrayList<>();
    int blanks = 0;
    for (Line line : lines) {
      // A single column with unquoted commas is refused, so a phrase above it is more likely a
      // title than its name.
      boolean mayHeadOneColumn =
          line.width == 1 && !(dialect.delimiter().equals(",") && line.cells.get(0).contains(" "));
      rows.add(
          new HeadRow(
              line.cells, line.filled, line.width, line.blanksAbove > blanks, mayHeadOneColumn));
      blanks = line.blanksAbove;
    }
    return rows;
  }

  /** Whether this dialect reads a table from the line of this index on. */
  private boolean mayStartTable(int index) {
    Line top = lines.get(0);
    Line line = lines.get(index);
    boolean quotesMarkHeader = top.filled >= line.filled && (hasMarkedRow || quotesOnlyFirstLine());
    boolean lastRowIsRagged = index == lines.size() - 1 && line.width != top.width;
    return line.fault == RecordCursor.Fault.NONE
        && agreement(index) >= LEAST_AGREEMENT
        && !quotesMarkHeader
        && !lastRowIsRagged;
  }
}
