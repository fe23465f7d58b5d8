package dev.waybill.sql.analysis;

import org.jspecify.annotations.Nullable;

/** DuckDB's functions that read files, by the format that Waybill reads in their place. */
public enum ReaderFunction {
  CSV,
  JSON,
  PARQUET,
  XLSX;

  /** Null also for read_json_objects and its kin, which give each value's text as it is. */
  static @Nullable ReaderFunction of(String function) {
    return switch (function) {
      case "read_csv", "read_csv_auto" -> CSV;
      case "read_json", "read_json_auto", "read_ndjson", "read_ndjson_auto" -> JSON;
      case "read_parquet", "parquet_scan" -> PARQUET;
      case "read_xlsx" -> XLSX;
      default -> null;
    };
  }
}
