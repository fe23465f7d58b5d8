package dev.waybill.files.format.delimited;

import dev.waybill.api.LoadContext;
import dev.waybill.sql.RowGroupHint;
import java.util.List;

/** How much text becomes one batch: whichever of the two limits is reached first. */
record ChunkSize(ReadLimits limits, int mostRows) {
  /** Larger text is slower to parse than DuckDB is to copy its rows. */
  private static final long LARGEST_ROW_GROUP = 32 << 20;

  /** With fewer, the jobs would wait for the first and the last. */
  private static final int ROW_GROUPS_PER_JOB = 3;

  static ChunkSize of(
      List<TextLayout> files, DelimitedPlan table, ReadLimits limits, LoadContext context) {
    int columns = table.kept().cardinality();
    long input = files.stream().mapToLong(layout -> layout.file().size()).sum();
    // A field takes room in a batch however short it is, and also where a file lacks it.
    int leastRowBytes = Integer.BYTES * columns + Long.BYTES;
    long mostRows = context.mostParsedRows();

    // Later rows may be somewhat longer than the sample's.
    long rowGroup = Math.max(table.rowBytes(), leastRowBytes) * (RowGroupHint.ROWS * 9L / 8);
    if (RowGroupHint.of(context).isGiven()
        && table.rowBytes() > 0
        && mostRows >= RowGroupHint.ROWS
        && rowGroup <= Math.min(LARGEST_ROW_GROUP, context.spareBatchBytes())
        && input / files.size() >= rowGroup * ROW_GROUPS_PER_JOB * context.jobs()) {
      return new ChunkSize(limits.withChunk(rowGroup), RowGroupHint.ROWS);
    }

    int batchBytes = context.batchBytes(columns, input);
    return new ChunkSize(
        limits.withChunk((long) limits.chunk() * (batchBytes / context.batchBytes())),
        (int) Math.max(1, Math.min(mostRows, batchBytes / leastRowBytes)));
  }
}
