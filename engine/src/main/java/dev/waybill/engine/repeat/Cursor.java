package dev.waybill.engine.repeat;

import dev.waybill.api.type.DataType;
import org.jspecify.annotations.Nullable;

/**
 * How far the loads from one source have got. Values are DuckDB's text, with all their digits.
 *
 * @param value the greatest so far; null until there is one
 * @param floor from where {@code seen} is complete; null for the very start
 * @param seen the rows at or above the floor, and those with no value, that have been appended: a
 *     line each of a hash, a count and the value. Null after a merge, which needs none
 */
public record Cursor(
    String column,
    DataType type,
    @Nullable String value,
    @Nullable String floor,
    @Nullable String seen) {}
