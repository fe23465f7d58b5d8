/** Streams tables and queries into Arrow batches, whatever the dialect. */
@NullMarked
package dev.waybill.jdbc.read;

import org.jspecify.annotations.NullMarked;
