/** What compaction, expiry and cleanup have in common in all table formats. */
@NullMarked
package dev.waybill.kit.file.upkeep;

import org.jspecify.annotations.NullMarked;
