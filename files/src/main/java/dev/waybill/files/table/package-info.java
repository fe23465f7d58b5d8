/**
 * Reads a table that is a list of Parquet files, as those of Delta Lake, Iceberg and DuckLake are.
 * A connector describes the columns as {@code TableField}s and the files as {@code DataFile}s, and
 * gets a scan from {@code ParquetTable}.
 */
@NullMarked
package dev.waybill.files.table;

import org.jspecify.annotations.NullMarked;
