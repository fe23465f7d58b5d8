package dev.waybill.files.format.excel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.Texts;
import dev.waybill.api.batch.Utf8Builder;
import dev.waybill.files.format.excel.Cell.Kind;
import org.jspecify.annotations.Nullable;

/** Streams the rows of one sheet from its XML. */
final class XlsxSheet extends SheetRows {
  private static final int COLUMNS_IN_A_SHEET = 16_384;

  private static final byte[] TRUE = "true".getBytes(UTF_8);
  private static final byte[] FALSE = "false".getBytes(UTF_8);

  private final Xml xml;
  private final XlsxWorkbook workbook;
  private int rowNumber;

  XlsxSheet(Xml xml, XlsxWorkbook workbook) {
    super(workbook);
    this.xml = xml;
    this.workbook = workbook;
  }

  @Override
  boolean advance(StoredRows rows) {
    if (!xml.nextElement()) {
      return false;
    }
    // Rows are the grandchildren of the root; an anchored drawing has a "row" further down.
    if (xml.is("row") && xml.depth() == 3) {
      readRow(rows);
    }
    return true;
  }

  private void readRow(StoredRows rows) {
    int number = xml.number("r", rowNumber + 1);
    if (number <= rowNumber) {
      throw workbook.damaged("row " + number + " is out of order");
    }
    rowNumber = number;
    int row = xml.depth();
    int column = -1;
    while (xml.nextChild(row)) {
      if (xml.is("c")) {
        column = readCell(column, rows);
      }
    }
    rows.endRow(number);
  }

  /** Returns the cell's column. */
  private int readCell(int previous, StoredRows rows) {
    String reference = "";
    String type = "n";
    int style = 0;
    for (int i = 0, count = xml.attributeCount(); i < count; i++) {
      switch (xml.attributeName(i)) {
        case "r" -> reference = xml.attributeValue(i);
        case "t" -> type = xml.attributeValue(i);
        case "s" -> style = xml.toNumber(xml.attributeValue(i), 0);
        default -> {}
      }
    }
    int column = reference.isEmpty() ? previous + 1 : column(reference);
    if (column <= previous || column >= COLUMNS_IN_A_SHEET) {
      throw workbook.damaged(
          "cell " + Texts.quote(reference) + " of row " + rowNumber + " is out of place");
    }
    Kind kind = readValue(type, rows.text());
    if (kind != null) {
      rows.endCell(column, kind, style);
    }
    return column;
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

  /** Appends a cell's text, and returns its kind; null if it holds nothing. */
  private @Nullable Kind readValue(String statedType, Utf8Builder text) {
    String type = statedType;
    int start = text.length();
    boolean isFormula = false;
    boolean hasValue = false;
    int cell = xml.depth();
    while (xml.nextChild(cell)) {
      if (xml.is("v")) {
        text.cut(start);
        xml.readText(text);
        hasValue = true;
      } else if (xml.is("is")) {
        text.cut(start);
        xml.readRichText(text);
        hasValue = true;
        type = "inlineStr";
      } else if (xml.is("f")) {
        isFormula = true;
      }
    }
    if (isFormula && (!hasValue || lacksResult(type, text, start))) {
      text.cut(start);
      return Kind.UNCALCULATED;
    }
    return text.length() == start ? null : respell(type, text, start);
  }

  /** Libraries that write formulas cannot calculate them: they save no result, or a zero. */
  private boolean lacksResult(String type, Utf8Builder text, int start) {
    return text.length() == start
        ? !type.equals("str") && !type.equals("inlineStr")
        : workbook.awaitsCalculation()
            && type.equals("n")
            && text.length() == start + 1
            && text.bytes()[start] == '0';
  }

  /** Puts a cell's text in the place of what is stored for it. Numbers stay as they are. */
  private @Nullable Kind respell(String type, Utf8Builder text, int start) {
    return switch (type) {
      case "n", "" -> Kind.NUMBER;
      case "s" -> {
        text.append(workbook.sharedString(text.take(start)));
        yield text.length() == start ? null : Kind.TEXT;
      }
      case "str" -> {
        Xml.unescape(text, start);
        yield Kind.TEXT;
      }
      case "inlineStr" -> Kind.TEXT;
      case "b" -> {
        String value = text.take(start);
        text.append(value.equals("1") || value.equals("true") ? TRUE : FALSE);
        yield Kind.BOOLEAN;
      }
      case "e" -> Kind.ERROR;
      case "d" -> isoMoment(text, start);
      default -> throw workbook.damaged("a cell has the unknown type " + Texts.quote(type));
    };
  }

  /** Strict workbooks spell dates out, in ISO 8601 and with no zone. */
  private static Kind isoMoment(Utf8Builder text, int start) {
    String moment = text.take(start).replace('T', ' ').replace("Z", "").strip();
    text.append(moment);
    if (!moment.contains(":")) {
      return moment.startsWith("P") ? Kind.TEXT : Kind.DATE;
    }
    return moment.contains("-") ? Kind.TIMESTAMP : Kind.TIME;
  }

  @Override
  double shareRead() {
    return xml.progress();
  }

  @Override
  public void close() {
    xml.close();
  }
}
