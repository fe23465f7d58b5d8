/** The {@code waybill} command, a thin layer over {@link dev.waybill.Load}. */
@NullMarked
package dev.waybill.cli;

import org.jspecify.annotations.NullMarked;
