package dev.waybill.files.format.delimited;

import dev.waybill.api.LoadException;
import dev.waybill.files.format.typing.ColumnWriter;
import dev.waybill.files.format.typing.Slices;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a few rows, to be read a column at a time while their text is in the processor's
 * cache. Reused from block to block.
 */
final class RowBlock {
  /** The {@link Slices} of each row in turn, {@link #width} to a row. */
  final long[] slices;

  final int width;

  // For each row, its text, its first line and its origin.
  final int[] starts;
  final int[] ends;
  final long[] lines;
  final long[] origins;

  int count;

  /** What stopped the reading behind these rows. */
  @Nullable LoadException failure;

  /** Whether the row behind these lacks the dialect's pad. The cursor then stands on it. */
  boolean lacksPad;

  private final RowCursor rows;

  RowBlock(RowCursor rows, int width, int mostRows) {
    int capacity = Math.min(mostRows, ColumnWriter.BLOCK);
    this.rows = rows;
    this.width = width;
    slices = new long[capacity * width];
    starts = new int[capacity];
    ends = new int[capacity];
    lines = new long[capacity];
    origins = new long[capacity];
  }

  /** Takes the next rows, and returns whether more may follow. */
  boolean fill() {
    count = 0;
    try {
      while (count < starts.length) {
        if (!add()) {
          return false;
        }
      }
      return true;
    } catch (LoadException e) {
      failure = e;
      return false;
    }
  }

  private boolean add() {
    RecordCursor record = rows.record;
    int first = count * width;
    record.putFieldsInto(slices, first);
    if (!rows.next()) {
      return false;
    }
    if (record.lacksPad) {
      lacksPad = true;
      return false;
    }
    if (record.fieldCount < width) {
      Arrays.fill(slices, first + record.fieldCount, first + width, Slices.ABSENT);
    }
    starts[count] = record.start;
    ends[count] = record.end;
    origins[count] = rows.origin();
    lines[count++] = record.line;
    return true;
  }
}
