package dev.waybill.files.format.excel;

import dev.waybill.api.options.FileOptions;
import dev.waybill.files.format.excel.Cell.Kind;
import dev.waybill.files.format.typing.FirstRows;
import dev.waybill.files.format.typing.FirstRows.Verdict;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Where a sheet's table starts.
 *
 * @param titleRows how many rows with cells stand above it
 * @param firstRow what its first row holds
 */
record Heading(int titleRows, Verdict firstRow) {
  /** How many rows tell where the table starts. */
  static final int HEAD_ROWS = 100;

  /** Judges the first rows that have cells, of which there is at least one. */
  static Heading of(List<Row> head, FileOptions options) {
    Boolean header = options.header();
    int first = options.skip() != null || Boolean.FALSE.equals(header) ? 0 : countTitles(head);
    if (first > 0 && !isStartOfTable(head, first)) {
      first = 0;
    }
    if (header != null) {
      return new Heading(first, header ? Verdict.NAMES : Verdict.DATA);
    }
    return new Heading(first, rowsFrom(head, first).verdict());
  }

  /** Narrow rows may as well be a header or rows, which a wrong guess here would drop. */
  private static boolean isStartOfTable(List<Row> head, int index) {
    List<Row> titles = head.subList(0, index);
    FirstRows rows = rowsFrom(head, index);
    if (rows.verdict() == Verdict.DATA) {
      return followsGap(head, index) && titles.stream().allMatch(Heading::isAllText);
    }
    return followsGap(head, index)
        || rows.standsAboveValues()
        || titles.stream().allMatch(title -> title.cells().size() == 1);
  }

  /** Titles are rows that are much narrower than the table, or set off above a wider header. */
  private static int countTitles(List<Row> head) {
    int width = width(head.subList(head.size() / 2, head.size()));
    int limit = Math.min(head.size(), FirstRows.MOST_TITLE_ROWS + 1);
    int first = 0;
    while (first < limit && 2 * head.get(first).cells().size() <= width) {
      first++;
    }
    if (first == limit) {
      return 0;
    }
    int widest = head.get(first).cells().size();
    for (int i = first + 1; i < limit && widest < width; i++) {
      Row row = head.get(i);
      if (row.cells().size() >= width && followsGap(head, i) && isAllText(row)) {
        return i;
      }
      widest = Math.max(widest, row.cells().size());
    }
    return first > 0 && namesLastColumns(head, first) ? first - 1 : first;
  }

  /** How many columns these rows use, leaving aside a lone note beside them. */
  private static int width(List<Row> rows) {
    Map<Integer, Integer> uses = new HashMap<>();
    rows.forEach(row -> row.cells().forEach(cell -> uses.merge(cell.column(), 1, Integer::sum)));
    return (int) uses.values().stream().filter(count -> count > (rows.size() > 2 ? 1 : 0)).count();
  }

  private static boolean followsGap(List<Row> head, int index) {
    return head.get(index).number() > head.get(index - 1).number() + 1;
  }

  private static boolean isAllText(Row row) {
    return row.cells().stream().allMatch(cell -> cell.kind() == Kind.TEXT);
  }

  /** Whether the row above is a header with no name for the row labels, as dataframes have. */
  private static boolean namesLastColumns(List<Row> head, int index) {
    Row above = head.get(index - 1);
    Row row = head.get(index);
    return !followsGap(head, index)
        && above.firstColumn() > row.firstColumn()
        && above.lastColumn() == row.lastColumn();
  }

  static FirstRows rowsFrom(List<Row> head, int index) {
    return new FirstRows(
        texts(head.get(index)),
        head.stream().skip(index + 1L).limit(FirstRows.ROWS_COMPARED).map(Heading::texts).toList());
  }

  private static List<String> texts(Row row) {
    List<String> texts = new ArrayList<>(Collections.nCopies(row.lastColumn() + 1, ""));
    row.cells().forEach(cell -> texts.set(cell.column(), cell.text().strip()));
    return texts;
  }
}
