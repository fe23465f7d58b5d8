/** Moves rows with COPY, in and out, and traces a refusal to its row. */
@NullMarked
package dev.waybill.postgresql.copy;

import org.jspecify.annotations.NullMarked;
