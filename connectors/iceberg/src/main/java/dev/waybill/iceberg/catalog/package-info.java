/** The address of a catalog or a table, and the connection to a REST catalog. */
@NullMarked
package dev.waybill.iceberg.catalog;

import org.jspecify.annotations.NullMarked;
