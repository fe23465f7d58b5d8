package dev.waybill.files.format.excel;

import java.util.List;

/**
 * A row that holds something.
 *
 * @param number as Excel shows it
 * @param cells from left to right, at least one
 */
record Row(int number, List<Cell> cells) {
  int firstColumn() {
    return cells.get(0).column();
  }

  int lastColumn() {
    return cells.get(cells.size() - 1).column();
  }
}
