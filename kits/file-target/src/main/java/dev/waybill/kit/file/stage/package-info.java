/** Splits become data files, and each kind of write becomes a change of a table's files. */
@NullMarked
package dev.waybill.kit.file.stage;

import org.jspecify.annotations.NullMarked;
