/** Runs a job: each table is one load into its folder, and one from there to the target. */
@NullMarked
package dev.waybill.compat.lakexpress.export;

import org.jspecify.annotations.NullMarked;
