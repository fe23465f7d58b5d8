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

  private static final int WIDEST_FIXED_VALUE = 16;

  static ChunkSize of(
      List<TextLayout> files, DelimitedPlan table, ReadLimits limits, LoadContext context) {
    int columns = table.kept().cardinality();
    long input = files.stream().mapToLong(layout -> layout.file().size()).sum();
    // Later rows may be somewhat longer than the sample's.
    long rowGroup = table.rowBytes() * (RowGroupHint.ROWS * 9L / 8);
    if (RowGroupHint.of(context).isGiven()
        && rowGroup > 0
        && rowGroup <= LARGEST_ROW_GROUP
        && input / files.size() >= rowGroup * ROW_GROUPS_PER_JOB * context.jobs()
        && hasRoom(rowGroup, columns, context)) {
      return new ChunkSize(limits.withChunk(rowGroup), RowGroupHint.ROWS);
    }

    int batchBytes = context.batchBytes(columns, input);
    ReadLimits grown =
        limits.withChunk((long) limits.chunk() * (batchBytes / context.batchBytes()));
    // A field takes room in a batch however short it is, and also where a file lacks it.
    long fitting = batchBytes / (Integer.BYTES * columns + Long.BYTES);
    long mostRows = Math.max(1, Math.min(context.mostParsedRows(), fitting));
    if (RowGroupHint.of(context).isGiven() && rowGroup > 0) {
      // DuckDB stores a row group early only if some batches add up to just under one.
      long parts = 1 + Math.max(rowGroup / grown.chunk(), RowGroupHint.ROWS / mostRows);
      mostRows = Math.max(1, RowGroupHint.ROWS / parts);
    }
    return new ChunkSize(grown, (int) mostRows);
  }

  /** Each job parses one row group and stores another, and a few more wait between them. */
  private static boolean hasRoom(long text, int columns, LoadContext context) {
    long atOnce = 2L * context.jobs() + 3;
    long batch = text + (long) WIDEST_FIXED_VALUE * columns * RowGroupHint.ROWS;
    return atOnce * (text + batch) <= context.memory() / 3
        && atOnce * text <= Runtime.getRuntime().maxMemory() / 3
        && (!context.keepsRawText() || context.mostParsedRows() >= RowGroupHint.ROWS);
  }
}
