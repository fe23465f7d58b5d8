package dev.waybill.files.write;

import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.nio.file.Path;
import java.util.List;

/** Counts the rows of local Parquet files that a load has just written. */
public final class WrittenFiles {
  private WrittenFiles() {}

  /** The rows in written files, by their footers. */
  public static long count(List<Path> files, DuckDb duckDb) {
    return files.isEmpty()
        ? 0
        : duckDb.queryLong(
            "SELECT sum(num_rows) FROM parquet_file_metadata(%s)"
                .formatted(DuckDbSql.fileList(files)));
  }
}
