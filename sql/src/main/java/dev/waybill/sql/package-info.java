/** The embedded DuckDB, its SQL, and the Arrow streams to and from it. */
@NullMarked
package dev.waybill.sql;

import org.jspecify.annotations.NullMarked;
