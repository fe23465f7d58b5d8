package dev.waybill.api.target;

import dev.waybill.api.MergeCounts;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Write} did.
 *
 * @param rows the staged rows that the table took, which its triggers may make fewer
 * @param merged those rows by what became of them; null unless they were merged into a table that
 *     existed
 * @param removed the old rows that the new ones take the place of, or {@link Stage#UNKNOWN}
 * @param notices what the waybill should say of it
 */
public record WriteResult(
    long rows, @Nullable MergeCounts merged, long removed, List<String> notices) {

  public static WriteResult added(long rows) {
    return replaced(rows, 0);
  }

  public static WriteResult replaced(long rows, long removed) {
    return new WriteResult(rows, null, removed, List.of());
  }

  public static WriteResult merged(MergeCounts counts) {
    return new WriteResult(counts.total(), counts, 0, List.of());
  }

  public WriteResult withNotices(List<String> more) {
    return new WriteResult(
        rows, merged, removed, Stream.concat(notices.stream(), more.stream()).toList());
  }
}
