package dev.waybill.api;

import dev.waybill.api.target.ColumnMapping;
import java.util.List;
import java.util.Map;

/**
 * One table's part of a {@link Waybill}. Rows read always equal loaded + rejected + skipped.
 *
 * @param source what was read, without secrets
 * @param skipped the skipped rows by kind, such as {@code blank line}
 * @param statements the DDL that was run or, in a dry run, would be
 * @param decisions how the source was understood: format, dialect, date order
 * @param notices what the user may want to act on
 */
public record TableReport(
    TableName name,
    String source,
    boolean created,
    long rowsLoaded,
    long rowsRejected,
    Map<String, Long> skipped,
    List<ColumnMapping> columns,
    List<String> statements,
    List<String> decisions,
    List<String> notices) {
  public long rowsSkipped() {
    return skipped.values().stream().mapToLong(Long::longValue).sum();
  }

  public long rowsRead() {
    return rowsLoaded + rowsRejected + rowsSkipped();
  }
}
