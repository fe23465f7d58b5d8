/** Finds files, unpacks them, tells their format, and adds the columns that their paths give. */
@NullMarked
package dev.waybill.files.source;

import org.jspecify.annotations.NullMarked;
