/** Finds the header of a table in delimited text or on a sheet, below any titles. */
@NullMarked
package dev.waybill.files.format.header;

import org.jspecify.annotations.NullMarked;
