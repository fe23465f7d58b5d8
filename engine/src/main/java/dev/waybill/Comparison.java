package dev.waybill;

import dev.waybill.api.TableName;
import java.util.List;

/**
 * How a table of the source compares with its copy, value by value and in any order of rows.
 *
 * @param differingColumns the columns whose values differ. None do if values only changed rows
 * @param onlyInSource some of the rows that the target lacks or has fewer times, as JSON
 * @param onlyInTarget likewise
 * @param differingKeys the first, in their order; none if the rows have no key
 */
public record Comparison(
    TableName table,
    String source,
    boolean equal,
    long sourceRows,
    long targetRows,
    List<String> differingColumns,
    List<String> onlyInSource,
    List<String> onlyInTarget,
    List<String> notices,
    List<Key> differingKeys) {
  /**
   * A key whose rows differ, with how many each side has.
   *
   * @param values as a JSON object
   */
  public record Key(String values, long sourceRows, long targetRows) {}
}
