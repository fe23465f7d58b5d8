/** Parquet files, read by DuckDB in types that hold every value. */
@NullMarked
package dev.waybill.files.format.parquet;

import org.jspecify.annotations.NullMarked;
