/** Arrow IPC streams and files. */
@NullMarked
package dev.waybill.engine.format.arrow;

import org.jspecify.annotations.NullMarked;
