/** A user's DuckDB SQL as a source, with its files read by Waybill's own readers. */
@NullMarked
package dev.waybill.files.query;

import org.jspecify.annotations.NullMarked;
