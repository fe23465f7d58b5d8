package dev.waybill.cli.output;

/** The ways to print the rows of a query. */
public enum ResultFormat {
  TABLE,
  CSV,
  JSONL;

  public ResultPrinter printer(Terminal terminal) {
    return switch (this) {
      case TABLE -> new TablePrinter(terminal);
      case CSV -> new CsvPrinter(terminal);
      case JSONL -> new JsonLinesPrinter(terminal);
    };
  }
}
