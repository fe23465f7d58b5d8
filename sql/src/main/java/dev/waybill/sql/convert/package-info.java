/** SQL that changes a value's type only where the value stays the same. DuckDB's casts round. */
@NullMarked
package dev.waybill.sql.convert;

import org.jspecify.annotations.NullMarked;
