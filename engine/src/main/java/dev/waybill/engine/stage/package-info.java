/** Collects the receipts of each table's splits, checks the rows, and has them applied. */
@NullMarked
package dev.waybill.engine.stage;

import org.jspecify.annotations.NullMarked;
