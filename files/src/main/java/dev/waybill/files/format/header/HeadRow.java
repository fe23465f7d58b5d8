package dev.waybill.files.format.header;

import java.util.List;

/**
 * One of the first rows of a file that are not blank.
 *
 * @param cells from the left, without spaces around them; an empty one holds nothing
 * @param fields how many fields a line of text has. A sheet's row has any number
 * @param followsBlank whether a blank row stands right above it
 * @param mayHeadOneColumn whether the rows below could be single values that contain the delimiter
 */
public record HeadRow(
    List<String> cells, int fields, boolean followsBlank, boolean mayHeadOneColumn) {
  public static HeadRow onSheet(List<String> cells, boolean followsBlank) {
    return new HeadRow(cells, Integer.MAX_VALUE, followsBlank, false);
  }

  /** How many cells are not empty. */
  int filled() {
    return (int) cells.stream().filter(cell -> !cell.isEmpty()).count();
  }

  int firstColumn() {
    int column = 0;
    while (column < cells.size() - 1 && cells.get(column).isEmpty()) {
      column++;
    }
    return column;
  }

  int lastColumn() {
    int column = cells.size() - 1;
    while (column > 0 && cells.get(column).isEmpty()) {
      column--;
    }
    return column;
  }

  String firstCell() {
    return cells.get(firstColumn());
  }
}
