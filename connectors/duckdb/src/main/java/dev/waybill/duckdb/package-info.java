/** A DuckDB file as a source and as a target. */
@NullMarked
package dev.waybill.duckdb;

import org.jspecify.annotations.NullMarked;
