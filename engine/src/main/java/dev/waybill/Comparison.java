package dev.waybill;

import dev.waybill.api.TableName;
import java.util.List;

/**
 * How a table of the source compares with its copy, value by value and in any order of rows.
 *
 * @param differingColumns the columns whose values differ. None do if values only changed rows
 * @param onlyInSource some of the rows that the target lacks or has fewer times, as JSON
 * @param onlyInTarget likewise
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
    List<String> notices) {}
