/** The contract of a target: plan tables, stage rows, return receipts, commit once. */
@NullMarked
package dev.waybill.api.target;

import org.jspecify.annotations.NullMarked;
