/** Cuts text of fixed widths into fields, for the reader of delimited text. */
@NullMarked
package dev.waybill.files.format.fixed;

import org.jspecify.annotations.NullMarked;
