/** Arrow IPC streams and files. */
@NullMarked
package dev.waybill.files.format.arrow;

import org.jspecify.annotations.NullMarked;
