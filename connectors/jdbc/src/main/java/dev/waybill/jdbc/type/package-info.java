/** A target's columns, and the values that each of them holds, whatever the dialect. */
@NullMarked
package dev.waybill.jdbc.type;

import org.jspecify.annotations.NullMarked;
