package dev.waybill.cli.output;

import dev.waybill.api.batch.ValueText;
import dev.waybill.api.type.Column;
import dev.waybill.files.write.CsvConvention;
import java.util.StringJoiner;

/**
 * CSV with a header, by the {@link CsvConvention}. NULL is nothing at all, and the empty string is
 * {@code ""}. The header waits for the first rows, which show whether it needs quotes.
 */
final class CsvPrinter extends ResultPrinter {
  private boolean quotesHeader;
  private boolean hasPrintedHeader;
  private int typedColumn;

  CsvPrinter(Terminal terminal) {
    super(terminal);
  }

  @Override
  void begin() {
    quotesHeader = !CsvConvention.hasPlainNames(columns, ",");
    typedColumn = CsvConvention.firstTyped(columns);
  }

  @Override
  void row(ValueText[] values, int row) {
    int lineStart = out.length();
    for (int i = 0; i < values.length; i++) {
      if (i > 0) {
        out.append(',');
      }
      if (!values[i].isNull(row)) {
        int start = out.length();
        values[i].appendText(row, out);
        if (needsQuotes(out, start)) {
          String value = out.substring(start);
          out.setLength(start);
          out.append(CsvConvention.quoted(value));
        }
      }
    }
    if (!quotesHeader && looksBlankFrom(lineStart)) {
      keepBlankRow(lineStart);
    }
    out.append('\n');
  }

  private boolean looksBlankFrom(int start) {
    for (int i = start; i < out.length(); i++) {
      if (!CsvConvention.looksBlank(out.charAt(i))) {
        return false;
      }
    }
    return true;
  }

  private void keepBlankRow(int lineStart) {
    if (!hasPrintedHeader) {
      quotesHeader = true;
      return;
    }
    // It is too late for the header, but outside text "" is a NULL that readers see.
    int at = lineStart;
    for (int i = 0; i < typedColumn; i++) {
      at = out.indexOf(",", at) + 1;
    }
    out.insert(at, "\"\"");
  }

  @Override
  void beforePrinting(boolean isLast) {
    if (hasPrintedHeader) {
      return;
    }
    hasPrintedHeader = true;
    // Nothing else could keep a later row of NULLs among texts alone.
    quotesHeader |= !isLast && typedColumn < 0;
    StringJoiner header = new StringJoiner(",", "", "\n");
    for (Column column : columns) {
      String name = column.name();
      header.add(quotesHeader || needsQuotes(name, 0) ? CsvConvention.quoted(name) : name);
    }
    out.insert(0, header);
  }

  private boolean needsQuotes(CharSequence text, int start) {
    // Some readers take a space after a comma for padding.
    boolean needed = start == text.length() || text.charAt(start) == ' ';
    // Without a comma in the header, any usual delimiter could be taken for the file's.
    boolean alone = columns.size() == 1;
    for (int i = start; i < text.length() && !needed; i++) {
      char c = text.charAt(i);
      needed = c == ',' || c == '"' || c == '\n' || c == '\r';
      needed |= alone && (c == ';' || c == '|' || c == '\t');
    }
    return needed;
  }
}
