/** Turns Arrow batches into the rows of a binary or text COPY. */
@NullMarked
package dev.waybill.postgresql.encode;

import org.jspecify.annotations.NullMarked;
