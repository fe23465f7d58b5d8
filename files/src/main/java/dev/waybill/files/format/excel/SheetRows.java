package dev.waybill.files.format.excel;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of one sheet in their order, without the rows and cells that hold nothing. */
abstract class SheetRows implements AutoCloseable {
  /** The most that a cell takes in a vector, besides its text. */
  private static final int SLOT_BYTES = 16;

  private final Workbook workbook;
  private int lastRow;
  private int rowsWithCells;
  private int expectedCells;
  private int expectedBytes;
  private boolean ended;

  SheetRows(Workbook workbook) {
    this.workbook = workbook;
  }

  /** Reads on, and adds at most one row. Returns false at the end. */
  abstract boolean advance(StoredRows rows);

  /** As {@link #progress}, before the end. */
  abstract double shareRead();

  /** Returns null at the end. */
  final @Nullable Row next() {
    List<Row> rows = next(1, 1);
    return rows.isEmpty() ? null : rows.get(0);
  }

  /** The next rows, until they would fill so many bytes of so many vectors; none at the end. */
  final List<Row> next(long bytes, int columns) {
    StoredRows rows = new StoredRows(workbook, expectedCells, expectedBytes);
    while (!ended && (long) SLOT_BYTES * columns * rows.size() + rows.text().length() < bytes) {
      ended = !advance(rows);
    }
    lastRow = rows.isEmpty() ? lastRow : rows.number(rows.size() - 1);
    rowsWithCells += rows.size();
    expectedCells = rows.cellCount() + rows.cellCount() / 16;
    expectedBytes = rows.text().length() + rows.text().length() / 16;
    return rows;
  }

  /** The rows without cells, down to the last one read. */
  final int blankRows() {
    return lastRow - rowsWithCells;
  }

  /** How much of the sheet was read, from 0 to 1. */
  final double progress() {
    return ended ? 1 : shareRead();
  }

  @Override
  public void close() {}
}
