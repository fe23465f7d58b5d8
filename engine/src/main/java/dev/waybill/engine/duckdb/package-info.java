/** The embedded DuckDB, its SQL, and the Arrow streams to and from it. */
@NullMarked
package dev.waybill.engine.duckdb;

import org.jspecify.annotations.NullMarked;
