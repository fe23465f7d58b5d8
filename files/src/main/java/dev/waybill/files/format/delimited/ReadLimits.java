package dev.waybill.files.format.delimited;

import dev.waybill.api.LoadContext;

/**
 * The sizes that reading works with, in bytes.
 *
 * @param chunk the text that one worker takes at a time
 * @param sample the text from which types are first decided
 * @param record the longest record
 */
record ReadLimits(int chunk, int sample, int record) {
  /** As many as a spreadsheet has. */
  static final int MOST_COLUMNS = 16_384;

  private static final int SAMPLE = 512 << 10;
  private static final int LONGEST_RECORD = 1 << 30;

  ReadLimits withChunk(long bytes) {
    return new ReadLimits((int) Math.min(record, bytes), sample, record);
  }

  static ReadLimits of(LoadContext context) {
    // A record, the half-size buffer that it outgrew and a value from it share the heap.
    long record = Math.min(context.memory() / 8, Runtime.getRuntime().maxMemory() / 3);
    int chunk = context.batchBytes();
    return new ReadLimits(chunk, SAMPLE, (int) Math.max(chunk, Math.min(record, LONGEST_RECORD)));
  }
}
