package dev.waybill.files.format.parquet;

import dev.waybill.api.LoadException;
import dev.waybill.api.batch.Batch;
import dev.waybill.api.batch.BatchReader;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.LocalCopy;
import dev.waybill.sql.DuckDb;
import java.util.List;

/**
 * Text in a Parquet file that is not UTF-8, or not JSON. DuckDB's reader fails on it, without a row
 * or a column, so the file is then read again with its text as bytes.
 */
final class BadText {
  private BadText() {}

  static boolean explains(LoadException failure) {
    return failure.getMessage().contains("Invalid string encoding found in Parquet")
        || failure.getMessage().contains("Invalid JSON found in Parquet");
  }

  /** Refuses the first such value in the columns that a request may need, if it finds one. */
  static void locate(InputFile failed, ReadRequest request, DuckDb duckDb) {
    List<InputFile> file =
        List.of(failed instanceof LocalSplit split ? split.whole() : LocalCopy.of(failed));
    RowGroupScan scan =
        new RowGroupPlanner(ParquetPlanning.of(file, request, true, duckDb)).plan(file);
    if (scan != null) {
      try (BatchReader rows =
          scan.read(
              rejection -> {
                throw LoadException.of(rejection);
              },
              bytes -> {})) {
        for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
          batch.close();
        }
      }
    }
  }
}
