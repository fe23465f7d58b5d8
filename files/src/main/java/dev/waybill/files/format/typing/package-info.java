/**
 * Gives types to values that arrive as text. A {@link ColumnProfile} observes a column's values and
 * decides a {@link ColumnPlan}, whose {@link ColumnWriter} converts them into an Arrow vector.
 * Values are slices of valid UTF-8, from an index up to but not including another.
 */
@NullMarked
package dev.waybill.files.format.typing;

import org.jspecify.annotations.NullMarked;
