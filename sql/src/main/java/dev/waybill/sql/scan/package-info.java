/** Reads any scan as SQL, or as one stream of batches. */
@NullMarked
package dev.waybill.sql.scan;

import org.jspecify.annotations.NullMarked;
