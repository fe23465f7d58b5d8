/**
 * Reads CSV and its relatives. {@link LayoutSniffer} works out each file's dialect and header, a
 * {@link Chunker} cuts the rest at the ends of records, and workers walk the chunks' {@link
 * RowCursor}: first to profile the columns, then to fill batches.
 */
@NullMarked
package dev.waybill.files.format.delimited;

import org.jspecify.annotations.NullMarked;
