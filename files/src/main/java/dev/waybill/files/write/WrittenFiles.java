package dev.waybill.files.write;

import static dev.waybill.sql.DuckDbSql.identifier;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.type.Column;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.nio.file.Path;
import java.util.List;

/** Reads local Parquet files that a load has just written. */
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

  /** What follows FROM in a query of these columns in written files. */
  public static String rows(List<Path> files, List<Column> columns) {
    String from =
        files.isEmpty()
            ? " WHERE false"
            : " FROM read_parquet(%s, hive_partitioning = false)"
                .formatted(DuckDbSql.fileList(files));
    return columns.stream()
        .map(
            column ->
                "CAST(%s AS %s) AS %s"
                    .formatted(
                        files.isEmpty() ? "NULL" : identifier(column.name()),
                        DuckDbSql.type(column.type()),
                        identifier(column.name())))
        .collect(joining(", ", "(SELECT ", from + ")"));
  }
}
