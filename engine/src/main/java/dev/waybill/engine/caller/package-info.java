/** Rows that the calling program hands over, most of which can be read only once. */
@NullMarked
package dev.waybill.engine.caller;

import org.jspecify.annotations.NullMarked;
