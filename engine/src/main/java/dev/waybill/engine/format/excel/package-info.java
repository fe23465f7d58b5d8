/** Excel workbooks (xlsx), streamed a row at a time. */
@NullMarked
package dev.waybill.engine.format.excel;

import org.jspecify.annotations.NullMarked;
