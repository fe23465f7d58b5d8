/**
 * Types records exactly. A {@link dev.waybill.files.format.json.plan.RecordProfile} observes them
 * and decides a {@link dev.waybill.files.format.json.plan.RecordPlan}, which turns them into
 * batches.
 */
@NullMarked
package dev.waybill.files.format.json.plan;

import org.jspecify.annotations.NullMarked;
