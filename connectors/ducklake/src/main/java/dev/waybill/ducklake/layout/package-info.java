/** How a table's rows and deletes are written as Parquet files, and in which folders. */
@NullMarked
package dev.waybill.ducklake.layout;

import org.jspecify.annotations.NullMarked;
