package dev.waybill.cli.output;

import dev.waybill.Query;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.ValueText;
import dev.waybill.api.type.Column;
import java.util.List;

/** Prints the rows of a query as they arrive. */
public abstract class ResultPrinter implements Query.Receiver {
  private static final int BUFFER_LENGTH = 1 << 16;

  final StringBuilder out = new StringBuilder();
  List<Column> columns = List.of();
  private final Terminal terminal;

  ResultPrinter(Terminal terminal) {
    this.terminal = terminal;
  }

  abstract void begin();

  abstract void row(ValueText[] values, int row);

  void end() {}

  /** May still change what is about to be printed. */
  void beforePrinting(boolean isLast) {}

  @Override
  public final void start(List<Column> resultColumns) {
    columns = resultColumns;
    begin();
  }

  @Override
  public final void accept(Batch batch) {
    ValueText[] values = new ValueText[columns.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = ValueText.of(batch.vectors().get(i), columns.get(i).type());
    }
    for (int row = 0; row < batch.rowCount(); row++) {
      row(values, row);
      if (out.length() >= BUFFER_LENGTH) {
        flush(false);
      }
    }
  }

  /** Prints what is still held back. Call it once the query has succeeded. */
  public final void finish() {
    end();
    flush(true);
  }

  private void flush(boolean isLast) {
    beforePrinting(isLast);
    terminal.print(out);
    out.setLength(0);
  }
}
