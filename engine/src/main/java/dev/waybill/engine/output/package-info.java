/** Files as a target: Parquet, CSV and JSON Lines. */
@NullMarked
package dev.waybill.engine.output;

import org.jspecify.annotations.NullMarked;
