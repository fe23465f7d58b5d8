/** A lake as a source. Its tables are listed for the reader in {@code dev.waybill.files.table}. */
@NullMarked
package dev.waybill.ducklake.read;

import org.jspecify.annotations.NullMarked;
