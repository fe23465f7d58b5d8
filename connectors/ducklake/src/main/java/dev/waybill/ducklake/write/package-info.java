/** A lake as a target: plans tables, and writes their data files and delete files. */
@NullMarked
package dev.waybill.ducklake.write;

import org.jspecify.annotations.NullMarked;
