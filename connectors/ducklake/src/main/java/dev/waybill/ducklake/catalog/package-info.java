/** Transactions in a lake's catalog database, which is DuckDB, SQLite or PostgreSQL. */
@NullMarked
package dev.waybill.ducklake.catalog;

import org.jspecify.annotations.NullMarked;
