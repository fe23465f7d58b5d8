/** Writes rows as files on this machine, and describes them. */
@NullMarked
package dev.waybill.files.write;

import org.jspecify.annotations.NullMarked;
