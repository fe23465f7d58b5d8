/** What loads that run again and again need: cursors, keys, known files and widened columns. */
@NullMarked
package dev.waybill.engine.repeat;

import org.jspecify.annotations.NullMarked;
