/** Checksums that tell whether two sets of rows hold the same values, in any order. */
@NullMarked
package dev.waybill.engine.verify;

import org.jspecify.annotations.NullMarked;
