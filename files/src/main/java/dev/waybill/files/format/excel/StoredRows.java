package dev.waybill.files.format.excel;

import dev.waybill.api.batch.Utf8Builder;
import dev.waybill.files.format.excel.Cell.Kind;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.Objects;

/**
 * Rows as the sheet stores them, in flat arrays. What their numbers mean is worked out when a row
 * is asked for, so that other threads than the parser's can do it.
 */
final class StoredRows extends AbstractList<Row> {
  private static final Kind[] KINDS = Kind.values();

  // A cell is four ints: its column, its kind, its style, and where its text ends.
  private static final int CELL = 4;

  // A row is two: its number, and where its cells end.
  private static final int ROW = 2;

  private final Workbook workbook;
  private final Utf8Builder text;
  private int[] cells;
  private int[] rows = new int[16 * ROW];
  private int cellsEnd;
  private int rowsEnd;

  StoredRows(Workbook workbook, int expectedCells, int expectedBytes) {
    this.workbook = workbook;
    cells = new int[(expectedCells + 1) * CELL];
    text = new Utf8Builder(expectedBytes);
  }

  /** The cells' text, one after the other. */
  Utf8Builder text() {
    return text;
  }

  /**
   * Makes a cell of the text that was appended since the last one.
   *
   * @param kind {@link Kind#NUMBER} for all that is stored as one, such as a date
   */
  @SuppressWarnings("EnumOrdinal") // Never stored.
  void endCell(int column, Kind kind, int style) {
    if (cellsEnd == cells.length) {
      cells = Arrays.copyOf(cells, 2 * cellsEnd);
    }
    cells[cellsEnd] = column;
    cells[cellsEnd + 1] = kind.ordinal();
    cells[cellsEnd + 2] = style;
    cells[cellsEnd + 3] = text.length();
    cellsEnd += CELL;
  }

  /** Makes a row of the cells since the last one, if there are any. */
  void endRow(int number) {
    if (cellsEnd == firstCell(size())) {
      return;
    }
    if (rowsEnd == rows.length) {
      rows = Arrays.copyOf(rows, 2 * rowsEnd);
    }
    rows[rowsEnd] = number;
    rows[rowsEnd + 1] = cellsEnd;
    rowsEnd += ROW;
  }

  private int firstCell(int row) {
    return row == 0 ? 0 : rows[row * ROW - 1];
  }

  int number(int row) {
    return rows[row * ROW];
  }

  int cellCount() {
    return cellsEnd / CELL;
  }

  @Override
  public int size() {
    return rowsEnd / ROW;
  }

  @Override
  public Row get(int index) {
    int at = firstCell(Objects.checkIndex(index, size()));
    Cell[] row = new Cell[(firstCell(index + 1) - at) / CELL];
    for (int i = 0; i < row.length; i++, at += CELL) {
      int from = at == 0 ? 0 : cells[at - 1];
      Cell stored = Cell.of(cells[at], KINDS[cells[at + 1]], text.bytes(), from, cells[at + 3]);
      row[i] =
          stored.kind() == Kind.NUMBER
              ? workbook.numbers().cell(stored, workbook.format(cells[at + 2]))
              : stored;
    }
    return new Row(number(index), Arrays.asList(row));
  }
}
