/** One Parquet, CSV or JSON Lines file as a target. */
@NullMarked
package dev.waybill.folder.file;

import org.jspecify.annotations.NullMarked;
