/**
 * JSON, typed exactly. {@link dev.waybill.files.format.json.Records}, {@link
 * dev.waybill.files.format.json.RecordProfile} and {@link dev.waybill.files.format.json.RecordPlan}
 * turn records into batches wherever they come from; the rest finds records in files. A {@link
 * dev.waybill.files.format.json.RecordFeed} brings those of other sources.
 */
@NullMarked
package dev.waybill.files.format.json;

import org.jspecify.annotations.NullMarked;
