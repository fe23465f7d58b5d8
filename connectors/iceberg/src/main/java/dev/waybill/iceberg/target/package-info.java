/** A catalog as a target: the layout of new files, and the snapshots that commit them. */
@NullMarked
package dev.waybill.iceberg.target;

import org.jspecify.annotations.NullMarked;
