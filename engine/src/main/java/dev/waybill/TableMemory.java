package dev.waybill;

import dev.waybill.api.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a table remembers of the loads into it.
 *
 * @param files how many {@code --new-files} has loaded
 * @param badFiles those that it has set aside whole
 * @param synced whether the next sync reads only what its source says has changed
 * @param followsLog whether it has a position in its source's log
 * @param drained whether the table may be found empty
 */
public record TableMemory(
    TableName table,
    List<Position> cursors,
    long files,
    List<String> badFiles,
    boolean synced,
    boolean followsLog,
    boolean drained) {
  /**
   * How far the loads from one source have got.
   *
   * @param name as {@code --cursor-name} takes it
   * @param column empty until a load has used the cursor
   * @param value null if the next load reads all rows
   * @param waitsForTransactions whether the next load looks below it, for rows that were not
   *     committed
   */
  public record Position(
      String name, String column, @Nullable String value, boolean waitsForTransactions) {}
}
