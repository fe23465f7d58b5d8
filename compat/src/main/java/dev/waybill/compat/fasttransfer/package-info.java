/** {@code waybill fasttransfer}: FastTransfer's flags, translated into those of a load. */
@NullMarked
package dev.waybill.compat.fasttransfer;

import org.jspecify.annotations.NullMarked;
