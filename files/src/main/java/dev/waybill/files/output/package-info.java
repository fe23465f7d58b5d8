/** Files as a target: Parquet, CSV and JSON Lines. */
@NullMarked
package dev.waybill.files.output;

import org.jspecify.annotations.NullMarked;
