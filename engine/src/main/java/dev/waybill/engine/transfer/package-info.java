/** Moves rows from a scan to writers, and accounts for each. */
@NullMarked
package dev.waybill.engine.transfer;

import org.jspecify.annotations.NullMarked;
