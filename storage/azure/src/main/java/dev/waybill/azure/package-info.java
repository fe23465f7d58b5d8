/** Azure Blob Storage. */
@NullMarked
package dev.waybill.azure;

import org.jspecify.annotations.NullMarked;
