package dev.waybill.api.source;

import org.jspecify.annotations.Nullable;

/**
 * What a source calls a table; the values of the tokens in {@code --table}.
 *
 * @param table a table's or file's name, without folder and extensions; null if it has none
 * @param description for messages, without secrets: {@code orders.csv}, {@code table public.orders}
 */
public record SourceName(
    @Nullable String database,
    @Nullable String schema,
    @Nullable String table,
    String description) {}
