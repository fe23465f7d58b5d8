package dev.waybill.files.format.header;

import dev.waybill.api.Place;
import dev.waybill.api.Texts;
import dev.waybill.api.options.FileOptions;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;

/**
 * Finds where a table starts, in delimited text or on a sheet. A wrong guess drops rows, so the
 * first row stays the start unless it cannot well be a header and a later row plainly is.
 */
public final class HeaderSearch {
  /** How many rows tell where the table starts. */
  public static final int HEAD_ROWS = 100;

  private static final int MOST_TITLE_ROWS = 30;

  /** So many rows with values, one like the other, are a table. */
  private static final int MOST_ALIKE_NOTES = 4;

  /** One word that starts in lower case, or has an underscore. */
  private static final Pattern COLUMN_NAME = Pattern.compile("\\p{Ll}\\S*|\\S*_\\S*");

  private final List<HeadRow> rows;

  public HeaderSearch(List<HeadRow> rows) {
    this.rows = rows;
  }

  /** Whether the options leave it open how many rows stand above the table. */
  public static boolean isWanted(FileOptions options) {
    return options.skip() == null && !Boolean.FALSE.equals(options.header());
  }

  /**
   * How many of the rows are titles.
   *
   * @param mayStart whether the format lets the table start at the row of this index
   */
  public int titleRows(IntPredicate mayStart) {
    int titles = narrowTitles(mayStart);
    int header = headerBelowWideNotes(titles);
    return header > titles && mayStart.test(header) ? header : titles;
  }

  /**
   * Notes may be spread over as many cells as a header has. The header is then a row of words that
   * is fuller than all above, and stands above several columns of values.
   */
  private int headerBelowWideNotes(int start) {
    int widest = rows.stream().mapToInt(row -> row.cells().size()).max().orElse(0);
    // The usual file ends the search here, before the values of its rows are looked at.
    if (rows.isEmpty() || rows.get(start).filled() == widest) {
      return start;
    }
    boolean mayBeHeader = rowsFrom(start).hasOnlyNames();
    int fullest = rows.get(start).filled();
    for (int i = start + 1; i + 1 < rows.size() && i <= MOST_TITLE_ROWS; i++) {
      int filled = rows.get(i).filled();
      if (filled > fullest
          && filled >= usedColumns()
          && (!mayBeHeader || 2 * rows.get(i - 1).filled() <= filled)
          && rowsFrom(i).hasOnlyWords()
          && rowsFrom(i).namesSeveralValues()
          && !holdTable(i)) {
        return i;
      }
      // Values below a row of names make it a header.
      if (mayBeHeader && !rowsFrom(i).hasOnlyWords()) {
        break;
      }
      fullest = Math.max(fullest, filled);
    }
    return start;
  }

  private int narrowTitles(IntPredicate mayStart) {
    if (hasTitleAsWideAsItsTable() && mayStart.test(1)) {
      return 1;
    }
    int titles = 0;
    int widest = rows.isEmpty() ? 1 : Math.max(1, rows.get(0).filled());
    for (int i = 1; i < rows.size() && i <= MOST_TITLE_ROWS; i++) {
      // The usual row has no more cells than the first, and its values are not looked at.
      int filled = rows.get(i).cells().size() <= widest ? 0 : rows.get(i).filled();
      if (filled <= widest) {
        continue;
      }
      widest = filled;
      if (2 * filled <= usedColumns() || !mayStart.test(i)) {
        continue;
      }
      int start = namesLastColumns(i - 1) ? i - 1 : i;
      // A row that leaves columns out may be one more title, if a wider one is set apart below it.
      if (start > 0 && (titles == 0 || isSetApart(start)) && startsTable(start, filled)) {
        titles = start;
      }
      if (filled >= usedColumns()) {
        break;
      }
    }
    return titles;
  }

  /**
   * Whether a row is a header below notes of any shape. This is asked of a file that has no table
   * from its first row on, so less doubt is left than in {@link #titleRows}.
   */
  public boolean isHeaderBelowNotes(int index) {
    FirstRows start = rowsFrom(index);
    return start.hasOnlyNames()
        && 2 * rows.get(index).filled() > rows.get(index).cells().size()
        && (start.standsAboveValues() || isSetApart(index))
        && !holdTable(index);
  }

  /** Whether the first rows hold a table of their own, which must not pass for notes. */
  private boolean holdTable(int count) {
    int alike = 0;
    for (int i = 0; i < count && alike < MOST_ALIKE_NOTES; i++) {
      HeadRow row = rows.get(i);
      boolean isRow =
          row.filled() > 2 && !row.firstCell().startsWith("#") && !rowsFrom(i).hasOnlyNames();
      alike = !isRow ? 0 : i > 0 && row.fields() == rows.get(i - 1).fields() ? alike + 1 : 1;
    }
    return alike >= MOST_ALIKE_NOTES;
  }

  /** The row of this index, to be judged by those below it. */
  public FirstRows rowsFrom(int index) {
    return new FirstRows(
        rows.get(index).cells(),
        rows.stream().skip(index + 1L).limit(FirstRows.ROWS_COMPARED).map(HeadRow::cells).toList());
  }

  /** Tells the user of skipped titles, given the place of the row below them. */
  public String notice(Place start, int titles, boolean isHeader) {
    return "%s is taken for the %s, below %s starting %s; if that is wrong, pass --skip with the number of lines above the header"
        .formatted(
            start,
            isHeader ? "header" : "first row",
            Texts.count(titles, "title row"),
            Texts.quote(rows.get(0).firstCell()));
  }

  /** A phrase with a comma in it, then a blank row, then names above numbers or dates. */
  private boolean hasTitleAsWideAsItsTable() {
    return rows.size() > 2
        && rows.get(1).followsBlank()
        && !rows.get(2).followsBlank()
        && rows.get(0).cells().stream().anyMatch(cell -> cell.contains(" "))
        && rows.get(0).filled() == rows.get(1).filled()
        && rows.get(1).filled() >= Math.max(2, usedColumns())
        && rowsFrom(1).hasOnlyNames()
        && rowsFrom(1).standsAboveValues();
  }

  /**
   * @param columns how many the table would have at least
   */
  private boolean startsTable(int index, int columns) {
    List<HeadRow> titles = rows.subList(0, index);
    int width = Math.max(columns, usedColumns());
    boolean narrow =
        titles.stream().allMatch(title -> 2 * title.filled() <= width || title.fields() < columns);
    if (columns > usedColumns() && (columns <= 2 || !narrow)) {
      // This may be a row with a note beside it.
      return false;
    }
    FirstRows start = rowsFrom(index);
    if (!start.looksLikeNames()) {
      return narrow
          && isSetApart(index)
          && !titles.get(0).mayHeadOneColumn()
          && titles.stream()
              .allMatch(title -> new FirstRows(title.cells(), List.of()).hasOnlyNames());
    }
    if (isSetApart(index)) {
      int last = rows.get(index).lastColumn();
      return narrow
          || start.standsAboveValues()
          || titles.stream().allMatch(title -> title.lastColumn() < last);
    }
    // Several rows of several cells may as well be a header and its rows.
    long wide = titles.stream().filter(title -> title.filled() > 1).count();
    if (!narrow || (wide > 1 && titles.stream().anyMatch(title -> 2 * title.filled() > width))) {
      return false;
    }
    return start.standsAboveValues()
        || rows.get(index - 1).firstCell().startsWith("#")
        || (wide == 0 && (columns > 2 || (index < rows.size() - 1 && readsAsTitle(titles.get(0)))));
  }

  /** One cell above two columns of text may be a header that leaves a column unnamed. */
  private static boolean readsAsTitle(HeadRow row) {
    return !row.mayHeadOneColumn() && !COLUMN_NAME.matcher(row.firstCell()).matches();
  }

  /** Whether a blank row stands above this one, in a file that has not one above every row. */
  private boolean isSetApart(int index) {
    return rows.get(index).followsBlank()
        && !(index + 2 < rows.size()
            && rows.get(index + 1).followsBlank()
            && rows.get(index + 2).followsBlank());
  }

  /** Whether a row is a header with no name for the row labels, as dataframes have. */
  private boolean namesLastColumns(int index) {
    HeadRow header = rows.get(index);
    HeadRow below = rows.get(index + 1);
    return !below.followsBlank()
        && header.firstColumn() > below.firstColumn()
        && header.lastColumn() == below.lastColumn();
  }

  /** How many columns the later rows use, leaving aside a lone note beside them. */
  private int usedColumns() {
    List<HeadRow> later = rows.subList(rows.size() / 2, rows.size());
    int[] uses = new int[later.stream().mapToInt(row -> row.cells().size()).max().orElse(0)];
    for (HeadRow row : later) {
      for (int column = 0; column < row.cells().size(); column++) {
        uses[column] += row.cells().get(column).isEmpty() ? 0 : 1;
      }
    }
    return (int) Arrays.stream(uses).filter(count -> count > (later.size() > 2 ? 1 : 0)).count();
  }
}
