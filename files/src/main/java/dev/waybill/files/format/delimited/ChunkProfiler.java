package dev.waybill.files.format.delimited;

import dev.waybill.files.format.delimited.Chunker.Chunk;
import dev.waybill.files.format.typing.ColumnProfile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Observes the values of some chunks. */
final class ChunkProfiler {
  private ChunkProfiler() {}

  /**
   * Releases the chunks, which may be of several files.
   *
   * @return a profile for each column that the scope does not pass over; null if a row lacks its
   *     dialect's pad
   */
  static @Nullable ColumnProfile @Nullable [] observe(
      List<Chunk> chunks, Profiler.Scope scope, boolean setsAside) {
    try {
      @Nullable ColumnProfile[] profiles = scope.emptyProfiles();
      for (Chunk chunk : chunks) {
        RowCursor rows =
            new RowCursor(chunk.layout, chunk, scope.options(), setsAside, reportedLater -> {});
        RowBlock block = new RowBlock(rows, chunk.layout.width(), chunk.records);
        if (!observe(rows, block, scope.columns().of(chunk.layout), profiles)) {
          return null;
        }
      }
      return profiles;
    } finally {
      chunks.forEach(Chunk::close);
    }
  }

  private static boolean observe(
      RowCursor rows, RowBlock block, int[] columns, @Nullable ColumnProfile[] profiles) {
    boolean more = true;
    while (more) {
      more = block.fill();
      for (int field = 0; field < columns.length; field++) {
        ColumnProfile profile = profiles[columns[field]];
        if (profile != null) {
          observe(rows.record, block, field, profile);
        }
      }
    }
    if (block.failure != null) {
      throw block.failure;
    }
    return !block.lacksPad;
  }

  private static void observe(
      RecordCursor record, RowBlock block, int field, ColumnProfile profile) {
    for (int row = 0; row < block.count; row++) {
      int first = row * block.width + field;
      row +=
          profile.observePlain(
              block.count - row,
              record.bytes,
              block.slices,
              first,
              block.width,
              block.origins,
              row);
      if (row < block.count) {
        long slice = block.slices[row * block.width + field];
        record.select(slice);
        profile.observe(record.value, record.valueFrom, record.valueTo, block.origins[row]);
      }
    }
  }
}
