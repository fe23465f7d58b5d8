package dev.waybill.api;

import dev.waybill.api.type.ColumnMapping;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One table's part of a {@link Waybill}. Rows read always equal loaded + rejected + skipped.
 *
 * @param source what was read, without secrets
 * @param skipped the skipped rows by kind, such as {@code blank line}
 * @param merged what became of the loaded rows; null unless the load is a merge
 * @param statements the DDL that was run or, in a dry run, would be
 * @param decisions how the source was understood: format, dialect, date order
 * @param notices what the user may want to act on
 * @param rowsRemoved the old rows that a replace removed; null if they could not be counted
 * @param rejectsFile where this table's bad rows went; null if none was asked for, or nothing read
 */
public record TableReport(
    TableName name,
    String source,
    boolean created,
    long rowsLoaded,
    long rowsRejected,
    Map<String, Long> skipped,
    @Nullable MergeCounts merged,
    List<ColumnMapping> columns,
    List<String> statements,
    List<String> decisions,
    List<String> notices,
    @Nullable Long rowsRemoved,
    @Nullable Path rejectsFile) {
  /** The report of a view, or of a table that has nothing new. */
  public static TableReport withoutRows(
      TableName name,
      String source,
      boolean created,
      List<ColumnMapping> columns,
      List<String> statements,
      List<String> decisions,
      List<String> notices) {
    return new TableReport(
        name,
        source,
        created,
        0,
        0,
        Map.of(),
        null,
        columns,
        statements,
        decisions,
        notices,
        0L,
        null);
  }

  public long rowsSkipped() {
    return skipped.values().stream().mapToLong(Long::longValue).sum();
  }

  public long rowsRead() {
    return rowsLoaded + rowsRejected + rowsSkipped();
  }
}
