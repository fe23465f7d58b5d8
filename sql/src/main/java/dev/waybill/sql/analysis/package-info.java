/** Analyses users' SQL, in DuckDB's own syntax tree and plan. */
@NullMarked
package dev.waybill.sql.analysis;

import org.jspecify.annotations.NullMarked;
