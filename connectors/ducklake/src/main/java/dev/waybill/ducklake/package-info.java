/** DuckLake, by its open specification: a SQL catalog and immutable Parquet files. */
@NullMarked
package dev.waybill.ducklake;

import org.jspecify.annotations.NullMarked;
