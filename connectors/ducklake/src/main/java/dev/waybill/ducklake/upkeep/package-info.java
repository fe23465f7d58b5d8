/** Compaction, expiry and cleanup. */
@NullMarked
package dev.waybill.ducklake.upkeep;

import org.jspecify.annotations.NullMarked;
