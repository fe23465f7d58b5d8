/** DuckDB's dialect for the SQL kit, which a file and MotherDuck share. */
@NullMarked
package dev.waybill.duckdb.dialect;

import org.jspecify.annotations.NullMarked;
