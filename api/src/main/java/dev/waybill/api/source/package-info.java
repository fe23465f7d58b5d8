/** The contract of a source: list tables, plan splits, read batches. */
@NullMarked
package dev.waybill.api.source;

import org.jspecify.annotations.NullMarked;
