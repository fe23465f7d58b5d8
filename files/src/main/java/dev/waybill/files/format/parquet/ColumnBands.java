package dev.waybill.files.format.parquet;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.LoadContext;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/**
 * Reads a wide row group some columns at a time. DuckDB holds a page of each column that it reads,
 * and cannot spill those; the bands that it has read, it can. That costs a copy, so a load does it
 * only after it has run out of memory.
 */
final class ColumnBands {
  private static final int BANDS = 16;
  private static final int FEWEST_COLUMNS = 4 * BANDS;

  private ColumnBands() {}

  /** Has the load's next attempt read in bands. False if that cannot help. */
  static boolean askFor(int columns, LoadContext context) {
    return columns >= FEWEST_COLUMNS && !asked(context).getAndSet(true);
  }

  static boolean areNeeded(LoadContext context) {
    return asked(context).get();
  }

  private static AtomicBoolean asked(LoadContext context) {
    return context.shared(ColumnBands.class, AtomicBoolean.class, AtomicBoolean::new);
  }

  /** The same rows and columns as a {@link ParquetFiles#table}, in the same order. */
  static String of(String table, int columns) {
    if (columns < FEWEST_COLUMNS) {
      return table;
    }
    StringBuilder joined =
        new StringBuilder("(SELECT file_index, file_row_number FROM " + table + ")");
    for (int band = 0; band < BANDS; band++) {
      // Without the OFFSET, DuckDB would scan all bands side by side.
      joined.append(
          IntStream.range(band * columns / BANDS, (band + 1) * columns / BANDS)
              .mapToObj(column -> "c" + column)
              .collect(
                  joining(", ", " POSITIONAL JOIN (SELECT ", " FROM " + table + " OFFSET 0)")));
    }
    return joined.toString();
  }
}
