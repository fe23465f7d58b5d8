/** Reads tables and queries in one snapshot, in splits that run in parallel. */
@NullMarked
package dev.waybill.postgresql.source;

import org.jspecify.annotations.NullMarked;
