/**
 * The one analyser of users' SQL, on DuckDB's own syntax tree and plan: the tables, files and
 * columns that a query names, and the conditions by which files can be left out. Tokens serve only
 * where there is no tree, and stay inside this package.
 */
@NullMarked
package dev.waybill.sql.analysis;

import org.jspecify.annotations.NullMarked;
