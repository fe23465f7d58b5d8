/** A table's files and their credentials, as Iceberg's library reaches them. */
@NullMarked
package dev.waybill.iceberg.io;

import org.jspecify.annotations.NullMarked;
