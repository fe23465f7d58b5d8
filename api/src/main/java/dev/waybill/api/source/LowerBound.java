package dev.waybill.api.source;

import dev.waybill.api.type.DataType;

/**
 * The rows whose column is at least a value, or is NULL.
 *
 * @param type a number, a date or a timestamp
 * @param value as DuckDB prints it, in UTC; it may have more digits than the source's literals take
 */
public record LowerBound(String column, DataType type, String value) {}
