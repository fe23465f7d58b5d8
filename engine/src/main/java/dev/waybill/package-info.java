/** Waybill as a library. Start with {@link dev.waybill.Load}. */
@NullMarked
package dev.waybill;

import org.jspecify.annotations.NullMarked;
