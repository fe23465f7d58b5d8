package dev.waybill.engine.format.parquet;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.LoadContext;
import dev.waybill.api.source.Origins;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.type.Column;
import dev.waybill.engine.Closer;
import dev.waybill.engine.duckdb.DuckDb;
import dev.waybill.engine.duckdb.DuckDbSql;
import dev.waybill.engine.duckdb.SqlScan;
import dev.waybill.engine.format.FileFormat;
import dev.waybill.engine.format.FileOptions;
import dev.waybill.engine.format.InputFile;
import java.util.List;

/** Parquet files, which DuckDB reads. */
public final class ParquetFormat implements FileFormat {
  private final DuckDb duckDb;

  public ParquetFormat(DuckDb duckDb) {
    this.duckDb = duckDb;
  }

  @Override
  public Scan plan(
      List<InputFile> files, FileOptions options, ReadRequest request, LoadContext context) {
    String from =
        files.stream()
            .map(file -> DuckDbSql.fileLiteral(file.local()))
            .collect(
                joining(
                    ", ",
                    " FROM read_parquet([",
                    "], hive_partitioning = false, union_by_name = true)"));
    List<Column> columns = duckDb.describe("SELECT *" + from);
    return new SqlScan() {
      @Override
      public List<Column> columns() {
        return columns;
      }

      @Override
      public Origins origins() {
        return new Origins(files.stream().map(InputFile::name).toList(), "row");
      }

      @Override
      public String open(DuckDb connection, ReadAccount account, Closer closer) {
        return "SELECT *, (file_index::BIGINT << 40) + file_row_number + 1 AS " + ORIGIN + from;
      }
    };
  }
}
