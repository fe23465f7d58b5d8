package dev.waybill.cli.output;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.waybill.api.batch.ValueText;
import dev.waybill.api.type.Column;
import java.util.ArrayList;
import java.util.List;

/** One JSON object a line. */
final class JsonLinesPrinter extends ResultPrinter {
  private final List<String> keys = new ArrayList<>();

  JsonLinesPrinter(Terminal terminal) {
    super(terminal);
  }

  @Override
  void begin() {
    for (Column column : columns) {
      StringBuilder key = new StringBuilder(keys.isEmpty() ? "\"" : ",\"");
      JsonStringEncoder.getInstance().quoteAsString(column.name(), key);
      keys.add(key.append("\":").toString());
    }
  }

  @Override
  void row(ValueText[] values, int row) {
    int start = out.length();
    out.append('{');
    for (int i = 0; i < values.length; i++) {
      values[i].appendJson(row, out.append(keys.get(i)));
    }
    // A JSON value comes as it was stored, and a bare line break in it is only white space.
    for (int i = start; i < out.length(); i++) {
      if (out.charAt(i) == '\n' || out.charAt(i) == '\r') {
        out.setCharAt(i, ' ');
      }
    }
    out.append("}\n");
  }
}
