package dev.waybill.files.format.parquet;

import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.Ranges;

/** The rows of a Parquet file, by its footer. */
public final class RowCount {
  private RowCount() {}

  /** Reads nothing but the footer. */
  public static long of(InputFile file) {
    return Footer.fetch(file, file.size(), Ranges.of(file)).rows();
  }
}
