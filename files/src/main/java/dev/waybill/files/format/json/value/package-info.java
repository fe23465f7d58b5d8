/**
 * Parsed records, of JSON or of BSON, held without an object for each value. A {@link
 * dev.waybill.files.format.json.value.RecordFeed} brings them from a file, an API or a database.
 */
@NullMarked
package dev.waybill.files.format.json.value;

import org.jspecify.annotations.NullMarked;
