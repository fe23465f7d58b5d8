package dev.waybill.files.format.delimited;

import static java.util.Objects.requireNonNull;

import dev.waybill.files.format.delimited.Chunker.Chunk;
import dev.waybill.files.format.typing.ColumnProfile;
import java.util.List;
import java.util.stream.IntStream;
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
        if (!observe(rows, scope.columns().of(chunk.layout), profiles)) {
          return null;
        }
      }
      return profiles;
    } finally {
      chunks.forEach(Chunk::close);
    }
  }

  private static boolean observe(
      RowCursor rows, int[] columns, @Nullable ColumnProfile[] profiles) {
    int[] used =
        IntStream.range(0, columns.length).filter(i -> profiles[columns[i]] != null).toArray();
    RecordCursor record = rows.record;
    while (rows.next()) {
      if (record.lacksPad) {
        return false;
      }
      long origin = rows.origin();
      for (int i = 0, count = rows.fields(); i < used.length && used[i] < count; i++) {
        record.select(used[i]);
        requireNonNull(profiles[columns[used[i]]])
            .observe(record.value, record.valueFrom, record.valueTo, origin);
      }
    }
    return true;
  }
}
