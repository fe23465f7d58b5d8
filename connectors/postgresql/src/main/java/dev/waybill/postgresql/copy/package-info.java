/** Sends batches to the server with COPY, and traces a refusal to its row. */
@NullMarked
package dev.waybill.postgresql.copy;

import org.jspecify.annotations.NullMarked;
