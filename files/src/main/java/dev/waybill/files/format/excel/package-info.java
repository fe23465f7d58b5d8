/** Excel workbooks (xlsx), streamed a row at a time. */
@NullMarked
package dev.waybill.files.format.excel;

import org.jspecify.annotations.NullMarked;
