package dev.waybill.cli.output;

import dev.waybill.api.options.OutputFormat;
import org.jspecify.annotations.Nullable;

/** The ways to print the rows of a query. */
public enum ResultFormat {
  TABLE,
  CSV,
  JSONL,
  PARQUET,
  ARROW,
  FEATHER,
  XLSX;

  /** The format in which a load writes the rows; null if they are printed as they arrive. */
  public @Nullable OutputFormat written() {
    return switch (this) {
      case TABLE, CSV, JSONL -> null;
      case PARQUET -> OutputFormat.PARQUET;
      case ARROW -> OutputFormat.ARROW;
      case FEATHER -> OutputFormat.FEATHER;
      case XLSX -> OutputFormat.XLSX;
    };
  }

  public ResultPrinter printer(Terminal terminal) {
    return switch (this) {
      case TABLE -> new TablePrinter(terminal);
      case CSV -> new CsvPrinter(terminal);
      case JSONL -> new JsonLinesPrinter(terminal);
      case PARQUET, ARROW, FEATHER, XLSX -> throw new IllegalStateException(this + " is no text");
    };
  }
}
