/** Decodes the rows of a binary COPY straight into Arrow buffers. It knows no connection. */
@NullMarked
package dev.waybill.postgresql.decode;

import org.jspecify.annotations.NullMarked;
