/** A table as files: their columns and partitions, and how they are written and read back. */
@NullMarked
package dev.waybill.folder.table;

import org.jspecify.annotations.NullMarked;
