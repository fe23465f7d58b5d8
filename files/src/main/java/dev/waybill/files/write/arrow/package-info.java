/** Writes Arrow IPC, as a file or as a stream. */
@NullMarked
package dev.waybill.files.write.arrow;

import org.jspecify.annotations.NullMarked;
