/** Writes xlsx workbooks. */
@NullMarked
package dev.waybill.files.write.excel;

import org.jspecify.annotations.NullMarked;
