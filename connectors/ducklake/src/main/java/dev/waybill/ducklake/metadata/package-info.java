/** What a catalog says of a lake at one snapshot: its tables, their columns and their files. */
@NullMarked
package dev.waybill.ducklake.metadata;

import org.jspecify.annotations.NullMarked;
