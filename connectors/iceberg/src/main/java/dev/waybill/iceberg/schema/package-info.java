/** Iceberg's types, values and partition transforms in Waybill's terms. */
@NullMarked
package dev.waybill.iceberg.schema;

import org.jspecify.annotations.NullMarked;
