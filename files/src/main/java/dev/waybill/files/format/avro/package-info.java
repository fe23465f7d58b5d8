/** Avro container files, decoded straight into batches. */
@NullMarked
package dev.waybill.files.format.avro;

import org.jspecify.annotations.NullMarked;
