/** A DuckDB file's schema, as a migration reads it and makes it. */
@NullMarked
package dev.waybill.duckdb.migrate;

import org.jspecify.annotations.NullMarked;
