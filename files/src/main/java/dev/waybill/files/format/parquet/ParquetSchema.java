package dev.waybill.files.format.parquet;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.CommonType;
import dev.waybill.files.format.InputFile;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The columns of a Parquet file that is local, or has a local footer.
 *
 * @param stored as its footer has them
 * @param columns as DuckDB's reader gives them
 */
public record ParquetSchema(List<ParquetColumn> stored, List<Column> columns) {
  /** Refuses a file that is no Parquet. */
  public static ParquetSchema read(InputFile file, DuckDb duckDb) {
    try {
      return new ParquetSchema(
          ParquetColumn.read(file, duckDb),
          duckDb.query(
              "DESCRIBE FROM read_parquet(%s, hive_partitioning = false)"
                  .formatted(DuckDbSql.fileLiteral(file.local())),
              row ->
                  Column.of(
                      row.getString(1),
                      CommonType.settled(ParquetFormat.type(row.getString(1), row.getString(2))))));
    } catch (LoadException e) {
      if (e.code() == ErrorCode.CANCELLED || e.code() == ErrorCode.UNSUPPORTED_TYPE) {
        throw e;
      }
      throw Unreadable.explain(file.name(), file.local(), e);
    }
  }

  /** Each file's. Files that agree in their columns and field ids share one instance. */
  public static List<ParquetSchema> read(List<? extends InputFile> files, DuckDb duckDb) {
    if (files.isEmpty()) {
      return List.of();
    }
    Map<Path, String> layouts = new HashMap<>();
    try {
      duckDb.forEach(
          ParquetColumn.layouts(
              DuckDbSql.fileList(files.stream().map(InputFile::local).toList()), "field_id"),
          row -> layouts.put(Path.of(row.getString(1)), row.getString(2)));
    } catch (LoadException e) {
      // DuckDB's message may not say which file it was.
      files.forEach(file -> read(file, duckDb));
      throw e;
    }
    Map<String, ParquetSchema> schemas = new HashMap<>();
    return files.stream()
        .map(
            file ->
                schemas.computeIfAbsent(
                    requireNonNull(layouts.get(file.local())), layout -> read(file, duckDb)))
        .toList();
  }
}
