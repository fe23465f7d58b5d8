/** A folder of tables as a target, wherever it is. */
@NullMarked
package dev.waybill.folder.target;

import org.jspecify.annotations.NullMarked;
