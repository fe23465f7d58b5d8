/** Rows in motion: Arrow batches and the layout of each type in them. */
@NullMarked
package dev.waybill.api.batch;

import org.jspecify.annotations.NullMarked;
