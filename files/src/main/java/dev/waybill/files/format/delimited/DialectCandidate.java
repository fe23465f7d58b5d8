package dev.waybill.files.format.delimited;

import dev.waybill.api.options.FileOptions;
import dev.waybill.files.format.header.HeadRow;
import dev.waybill.files.format.header.HeaderSearch;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The head of a file as one dialect reads it, and where that puts the header. */
final class DialectCandidate {
  /** The share of rows that must have the width of a line below titles. */
  private static final double LEAST_AGREEMENT = 0.65;

  /** The same, for a line below notes that may be as wide as a table. */
  private static final double STEADY_AGREEMENT = 0.9;

  /** How many of a line's fields are glanced at, to see that it is not blank. */
  private static final int FIRST_FIELDS = 4;

  /** As it was asked for, but without a pad if none occurs. */
  final Dialect dialect;

  final List<HeadLine> lines = new ArrayList<>();
  final HeaderSearch search;

  /** Whether some line without values is a row all the same, as a lone {@code ""} in it says. */
  private boolean hasMarkedRow;

  /** The index among the lines of the header or, if there is none, of the first row. */
  final int first;

  DialectCandidate(Dialect dialect, TextHead head, int from, long firstLine, Layouts table) {
    RecordCursor records =
        new RecordCursor(dialect, head.bytes, from, head.length, firstLine, FIRST_FIELDS);
    int blanks = 0;
    int cellsLeft = 8 * ReadLimits.MOST_COLUMNS;
    boolean hasPad = false;
    boolean hasDelimiter = false;
    while (lines.size() < HeaderSearch.HEAD_ROWS
        && cellsLeft > 0
        && records.next()
        && (head.isWholeFile || records.isComplete())) {
      HeadLine line = new HeadLine(dialect, records, blanks);
      hasPad |= line.hasPad;
      hasDelimiter |= line.width > 1;
      if (line.isEmptyQuotes && hasDelimiter) {
        blanks++;
      } else if (!startsWithValue(records) && isBlank(records, line)) {
        int quoted = line.values().quotedBlanks();
        hasMarkedRow |= quoted > 0 && quoted < line.width;
        blanks++;
      } else {
        cellsLeft -= line.cellCount();
        lines.add(line);
      }
    }
    this.dialect = dialect.withPadding(hasPad);
    if (!lines.isEmpty()) {
      table.shareValues(lines.get(0));
    }
    search = new HeaderSearch(headRows());
    first = HeaderSearch.isWanted(table.options) ? findStart(table.options) : 0;
  }

  private int findStart(FileOptions options) {
    int titles = search.titleRows(this::mayStartTable);
    int steady = options.padShortRows() ? titles : steadyStart(titles);
    return steady > titles && search.isHeaderBelowNotes(steady) ? steady : titles;
  }

  /**
   * The index of the line from which all have one width. It is the given one, unless most rows
   * disagree with that line, so that the file could not be loaded from there.
   */
  int steadyStart(int assumed) {
    if (lines.isEmpty() || agreement(assumed) >= 0.5) {
      return assumed;
    }
    for (int i = assumed + 1; i < lines.size() - 1; i++) {
      HeadLine line = lines.get(i);
      if (line.width > 1
          && line.width != lines.get(i - 1).width
          && line.fault == RecordCursor.Fault.NONE
          && agreement(i) >= STEADY_AGREEMENT) {
        return i;
      }
    }
    return assumed;
  }

  /** Whether each row starts with a label that the header has no name for, as R writes them. */
  boolean hasRowNames() {
    HeadLine top = top();
    List<HeadLine> rows = below(first);
    return top.values().quoted() == top.width
        && !rows.isEmpty()
        && rows.stream().allMatch(row -> row.width == top.width + 1 && row.startsWithQuote())
        && rows.stream().map(row -> row.cells().get(0)).distinct().count() == rows.size()
        && rowWidth(first) == top.width
        && (IntStream.range(0, rows.size())
                .allMatch(i -> rows.get(i).cells().get(0).equals(String.valueOf(i + 1)))
            || rows.stream().allMatch(row -> row.values().quoted() == 1 && top.width > 1));
  }

  private static boolean startsWithValue(RecordCursor record) {
    for (int field = 0; field < Math.min(record.fieldCount, FIRST_FIELDS); field++) {
      record.select(record.slice(field));
      if (record.valueFrom < record.valueTo && record.value[record.valueFrom] > ' ') {
        return true;
      }
    }
    return false;
  }

  private static boolean isBlank(RecordCursor record, HeadLine line) {
    return record.isComment || record.isBare() || (line.width > 1 && line.values().filled() == 0);
  }

  HeadLine top() {
    return lines.get(first);
  }

  int width() {
    return lines.isEmpty() ? 0 : top().width;
  }

  List<HeadLine> below(int index) {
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
    HeadLine top = lines.get(0);
    return top.values().quoted() == top.width
        && below(0).stream().noneMatch(row -> row.values().quotesNeedlessly());
  }

  /** Whether quotes alone tell the top line from the rows. */
  boolean setsNamesApart() {
    return quotesOnlyNames()
        && top().values().quotesNeedlessly()
        && below(0).stream().anyMatch(row -> row.values().quoted() < row.values().filled());
  }

  /** The share of the rows below the top line that have its width; 1 if there are none. */
  double agreement() {
    return agreement(first);
  }

  private double agreement(int index) {
    List<HeadLine> rows = below(index);
    int width = rowWidth(index);
    int agreeing = 0;
    for (HeadLine row : rows) {
      agreeing += row.width == width && row.fault == RecordCursor.Fault.NONE ? 1 : 0;
    }
    return rows.isEmpty() ? 1 : (double) agreeing / rows.size();
  }

  /**
   * The fields of a row under this header: as many as it has, unless either it or nearly all of the
   * rows end in a delimiter that the other lacks.
   */
  int rowWidth(int index) {
    HeadLine header = lines.get(index);
    int longer = 0;
    int shorter = 0;
    int same = 0;
    for (HeadLine row : below(index)) {
      longer += row.width == header.width + 1 && endsEmpty(row) ? 1 : 0;
      shorter += row.width == header.width - 1 && endsEmpty(header) ? 1 : 0;
      same += row.width == header.width ? 1 : 0;
    }
    if (longer > 4 * same) {
      return header.width + 1;
    }
    return shorter > 4 * same ? header.width - 1 : header.width;
  }

  private static boolean endsEmpty(HeadLine line) {
    return line.cells().get(line.cellCount() - 1).isEmpty();
  }

  private List<HeadRow> headRows() {
    List<HeadRow> rows = new ArrayList<>();
    int blanks = 0;
    for (HeadLine line : lines) {
      // A single column with unquoted commas is refused, so a phrase above it is more likely a
      // title than its name.
      boolean mayHeadOneColumn =
          line.width == 1
              && !(dialect.delimiter().equals(",") && line.cells().get(0).contains(" "));
      rows.add(new HeadRow(line.cells(), line.width, line.blanksAbove > blanks, mayHeadOneColumn));
      blanks = line.blanksAbove;
    }
    return rows;
  }

  /** Whether this dialect reads a table from the line of this index on. */
  private boolean mayStartTable(int index) {
    HeadLine top = lines.get(0);
    HeadLine line = lines.get(index);
    boolean quotesMarkHeader =
        top.values().filled() >= line.values().filled() && (hasMarkedRow || quotesOnlyFirstLine());
    boolean lastRowIsRagged = index == lines.size() - 1 && line.width != top.width;
    return line.fault == RecordCursor.Fault.NONE
        && agreement(index) >= LEAST_AGREEMENT
        && !quotesMarkHeader
        && !lastRowIsRagged;
  }
}
