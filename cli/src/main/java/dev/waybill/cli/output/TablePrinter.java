package dev.waybill.cli.output;

import dev.waybill.api.Texts;
import dev.waybill.api.batch.ValueText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Aligned columns for a person. The first rows settle the widths; a later or very long value sticks
 * out, and is never cut.
 */
final class TablePrinter extends ResultPrinter {
  private static final int MOST_HELD_CHARACTERS = 200_000;
  private static final int WIDEST_ALIGNED = 80;

  private final List<String[]> held = new ArrayList<>();
  private int[] widths = {};
  private long heldCharacters;
  private boolean settled;
  private long rows;

  TablePrinter(Terminal terminal) {
    super(terminal);
  }

  @Override
  void begin() {
    widths = new int[columns.size()];
    hold(columns.stream().map(column -> Texts.printable(column.name())).toArray(String[]::new));
  }

  @Override
  void row(ValueText[] values, int row) {
    rows++;
    String[] cells = new String[values.length];
    for (int i = 0; i < cells.length; i++) {
      String text = values[i].text(row);
      cells[i] = text == null ? "NULL" : Texts.printable(text);
    }
    if (settled) {
      line(cells);
      return;
    }
    hold(cells);
    if (heldCharacters > MOST_HELD_CHARACTERS) {
      settle();
    }
  }

  @Override
  void end() {
    if (!settled) {
      settle();
    }
    out.append('(').append(Texts.count(rows, "row")).append(")\n");
  }

  private void hold(String[] cells) {
    held.add(cells);
    for (int i = 0; i < cells.length; i++) {
      widths[i] = Math.max(widths[i], Math.min(WIDEST_ALIGNED, Units.width(cells[i])));
      heldCharacters += widths[i] + cells[i].length() + 1L;
    }
  }

  private void settle() {
    settled = true;
    held.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toArray(String[]::new));
    held.forEach(this::line);
    held.clear();
  }

  private void line(String[] cells) {
    for (int i = 0; i < cells.length; i++) {
      boolean last = i + 1 == cells.length;
      String padding = Units.padding(cells[i], widths[i]);
      if (columns.get(i).type().kind().isNumber()) {
        out.append(padding).append(cells[i]);
      } else {
        out.append(cells[i]).append(last ? "" : padding);
      }
      out.append(last ? "\n" : "  ");
    }
  }
}
