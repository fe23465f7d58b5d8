package dev.waybill.files.format.excel;

import dev.waybill.api.Texts;
import dev.waybill.files.format.excel.Cell.Kind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Streams the rows of one sheet, leaving out the rows and cells that hold nothing. */
final class SheetReader implements AutoCloseable {
  private static final int COLUMNS_IN_A_SHEET = 16_384;

  private final Xml xml;
  private final Workbook workbook;
  private int rowNumber;
  private boolean ended;

  SheetReader(Xml xml, Workbook workbook) {
    this.xml = xml;
    this.workbook = workbook;
  }

  /** Returns null at the end. */
  @Nullable Row next() {
    while (!ended && xml.nextElement()) {
      // Rows are the grandchildren of the root; an anchored drawing has a "row" further down.
      if (xml.is("row") && xml.depth() == 3) {
        int number = xml.number("r", rowNumber + 1);
        if (number <= rowNumber) {
          throw workbook.damaged("row " + number + " is out of order");
        }
        rowNumber = number;
        List<Cell> cells = readCells();
        if (!cells.isEmpty()) {
          return new Row(number, cells);
        }
      }
    }
    ended = true;
    return null;
  }

  private List<Cell> readCells() {
    List<Cell> cells = new ArrayList<>();
    int row = xml.depth();
    int previous = -1;
    while (xml.nextChild(row)) {
      if (xml.is("c")) {
        String reference = xml.attribute("r", "");
        int column = reference.isEmpty() ? previous + 1 : column(reference);
        if (column <= previous || column >= COLUMNS_IN_A_SHEET) {
          throw workbook.damaged(
              "cell " + Texts.quote(reference) + " of row " + rowNumber + " is out of place");
        }
        previous = column;
        Cell cell = readCell(column);
        if (cell != null) {
          cells.add(cell);
        }
      }
    }
    return cells;
  }

  private static int column(String reference) {
    int number = 0;
    for (int i = 0; i < reference.length() && number <= COLUMNS_IN_A_SHEET; i++) {
      int letter = Character.toUpperCase(reference.charAt(i)) - 'A';
      if (letter >= 0 && letter < 26) {
        number = number * 26 + letter + 1;
      }
    }
    return number - 1;
  }

  private @Nullable Cell readCell(int column) {
    String type = xml.attribute("t", "n");
    int style = xml.number("s", 0);
    boolean isFormula = false;
    String value = null;
    int cell = xml.depth();
    while (xml.nextChild(cell)) {
      if (xml.is("v")) {
        value = xml.text();
      } else if (xml.is("is")) {
        value = xml.richText();
        type = "inlineStr";
      } else if (xml.is("f")) {
        isFormula = true;
      }
    }
    if (isFormula && lacksResult(type, value)) {
      return Cell.of(column, Kind.UNCALCULATED, "");
    }
    if (value == null || value.isEmpty()) {
      return null;
    }
    return switch (type) {
      case "n" -> workbook.number(column, value.strip(), style);
      case "s" -> text(column, workbook.sharedString(value));
      case "str" -> text(column, Xml.unescape(value));
      case "inlineStr" -> text(column, value);
      case "b" ->
          Cell.of(column, Kind.BOOLEAN, String.valueOf(value.equals("1") || value.equals("true")));
      case "e" -> Cell.of(column, Kind.ERROR, value);
      case "d" -> isoMoment(column, value);
      default -> throw workbook.damaged("a cell has the unknown type " + Texts.quote(type));
    };
  }

  /** Libraries that write formulas cannot calculate them: they save no result, or a zero. */
  private boolean lacksResult(String type, @Nullable String value) {
    return value == null
        || (value.isEmpty() && !type.equals("str") && !type.equals("inlineStr"))
        || (workbook.awaitsCalculation() && type.equals("n") && value.equals("0"));
  }

  private static @Nullable Cell text(int column, String text) {
    return text.isEmpty() ? null : Cell.of(column, Kind.TEXT, text);
  }

  /** Strict workbooks spell dates out, in ISO 8601 and with no zone. */
  private static Cell isoMoment(int column, String iso) {
    String text = iso.replace('T', ' ').replace("Z", "").strip();
    if (!text.contains(":")) {
      return Cell.of(column, text.startsWith("P") ? Kind.TEXT : Kind.DATE, text);
    }
    return Cell.of(column, text.contains("-") ? Kind.TIMESTAMP : Kind.TIME, text);
  }

  /** How much of the sheet was read, from 0 to 1. */
  double progress() {
    return ended ? 1 : xml.progress();
  }

  @Override
  public void close() {
    xml.close();
  }
}
