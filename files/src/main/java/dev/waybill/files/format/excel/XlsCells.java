package dev.waybill.files.format.excel;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.waybill.api.batch.Utf8Builder;
import dev.waybill.files.format.excel.Cell.Kind;
import java.util.Arrays;
import java.util.List;
import org.apache.poi.hssf.record.CellValueRecordInterface;

/**
 * The cells of one .xls sheet, in flat arrays. Some programs write them in no order, so a sheet is
 * held whole; the format keeps it to 65,536 rows.
 */
final class XlsCells {
  /** The value of a formula whose empty result may be true, or may stand for none. */
  static final long EMPTY_RESULT = -1;

  private static final int COLUMN_BITS = 16;

  /** For each cell: its row, its column, and then its index here. They sort as the sheet reads. */
  private long[] places = new long[64];

  /** A number's bits, or the index of a text. */
  private long[] values = new long[64];

  private char[] styles = new char[64];
  private Kind[] kinds = new Kind[64];
  private int size;
  private boolean ordered = true;
  private boolean emptyResultsAreTrue;

  void add(CellValueRecordInterface cell, Kind kind, long value) {
    if (size == places.length) {
      int capacity = size + size / 2;
      places = Arrays.copyOf(places, capacity);
      values = Arrays.copyOf(values, capacity);
      styles = Arrays.copyOf(styles, capacity);
      kinds = Arrays.copyOf(kinds, capacity);
    }
    long position = (long) (char) cell.getRow() << COLUMN_BITS | (char) cell.getColumn();
    places[size] = position << (Integer.SIZE - 1) | size;
    ordered &= size == 0 || places[size] > places[size - 1];
    values[size] = value;
    styles[size] = (char) cell.getXFIndex();
    kinds[size++] = kind;
  }

  void finish(boolean emptyResultsAreTrue) {
    this.emptyResultsAreTrue = emptyResultsAreTrue;
    if (!ordered) {
      Arrays.sort(places, 0, size);
    }
  }

  /**
   * @param texts those that the cells' values refer to
   */
  SheetRows rows(Workbook workbook, List<byte[]> texts) {
    return new SheetRows(workbook) {
      private int next;

      @Override
      boolean advance(StoredRows rows) {
        if (next == size) {
          return false;
        }
        long row = position(next) >>> COLUMN_BITS;
        for (; next < size && position(next) >>> COLUMN_BITS == row; next++) {
          // Of a cell that was written twice, Excel shows the later value.
          if (next + 1 == size || position(next + 1) != position(next)) {
            write(next, texts, rows);
          }
        }
        rows.endRow((int) row + 1);
        return true;
      }

      @Override
      double shareRead() {
        return (double) next / Math.max(1, size);
      }
    };
  }

  private long position(int rank) {
    return places[rank] >>> (Integer.SIZE - 1);
  }

  private void write(int rank, List<byte[]> texts, StoredRows rows) {
    int cell = (int) places[rank] & Integer.MAX_VALUE;
    Utf8Builder text = rows.text();
    int start = text.length();
    if (kinds[cell] == Kind.NUMBER) {
      double number = Double.longBitsToDouble(values[cell]);
      if (number == (int) number) {
        text.appendNumber((int) number);
      } else {
        text.append(NumberOutput.toString(number, true));
      }
    } else if (kinds[cell] != Kind.UNCALCULATED) {
      text.append(texts.get((int) values[cell]));
    }
    boolean lacksResult =
        kinds[cell] == Kind.UNCALCULATED && !(emptyResultsAreTrue && values[cell] == EMPTY_RESULT);
    if (text.length() > start || lacksResult) {
      rows.endCell((char) position(rank), kinds[cell], styles[cell]);
    }
  }
}
