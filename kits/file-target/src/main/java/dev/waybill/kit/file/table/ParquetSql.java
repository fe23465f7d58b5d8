package dev.waybill.kit.file.table;

import static dev.waybill.sql.DuckDbSql.identifier;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.type.Column;
import dev.waybill.sql.DuckDbSql;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/** Reads staged Parquet files that are on this machine. There must be at least one. */
public final class ParquetSql {
  private ParquetSql() {}

  /** A query of these columns, which the files hold under the same names. */
  static String read(List<StagedFile> files, List<Column> columns) {
    return "SELECT %s FROM read_parquet(%s, hive_partitioning = false)"
        .formatted(
            select(columns, column -> identifier(column.name())), DuckDbSql.fileList(paths(files)));
  }

  /** A select list that gives each column a value, in its type. */
  public static String select(List<Column> columns, Function<Column, String> value) {
    return columns.stream()
        .map(
            column ->
                "CAST(%s AS %s) AS %s"
                    .formatted(
                        value.apply(column),
                        DuckDbSql.type(column.type()),
                        identifier(column.name())))
        .collect(joining(", "));
  }

  static List<Path> paths(List<StagedFile> files) {
    return files.stream().map(StagedFile::localPath).toList();
  }
}
