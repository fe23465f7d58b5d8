/** Makes existing Parquet files part of a lake without copying them. */
@NullMarked
package dev.waybill.ducklake.register;

import org.jspecify.annotations.NullMarked;
