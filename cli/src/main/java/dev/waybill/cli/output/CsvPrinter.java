package dev.waybill.cli.output;

import dev.waybill.api.batch.ValueText;

/** CSV with a header. NULL is nothing at all, and the empty string is {@code ""}. */
final class CsvPrinter extends ResultPrinter {
  CsvPrinter(Terminal terminal) {
    super(terminal);
  }

  @Override
  void begin() {
    for (int i = 0; i < columns.size(); i++) {
      int start = out.length();
      out.append(columns.get(i).name());
      quoteFrom(start);
      out.append(i + 1 < columns.size() ? ',' : '\n');
    }
  }

  @Override
  void row(ValueText[] values, int row) {
    for (int i = 0; i < values.length; i++) {
      if (!values[i].isNull(row)) {
        int start = out.length();
        values[i].appendText(row, out);
        quoteFrom(start);
      }
      out.append(i + 1 < values.length ? ',' : '\n');
    }
  }

  private void quoteFrom(int start) {
    // Some readers take a space after a comma for padding.
    boolean needed = start == out.length() || out.charAt(start) == ' ';
    for (int i = start; i < out.length() && !needed; i++) {
      char c = out.charAt(i);
      needed = c == ',' || c == '"' || c == '\n' || c == '\r';
    }
    if (needed) {
      String value = out.substring(start);
      out.setLength(start);
      out.append('"').append(value.replace("\"", "\"\"")).append('"');
    }
  }
}
