package dev.waybill.api.source;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to read from a database.
 *
 * @param patterns {@code [SCHEMA.]NAME}, with {@code *} for any characters
 * @param query a query in the source's dialect, to read in place of tables
 * @param splitBy an expression to read in parallel by
 */
public record TableSelection(
    List<String> patterns,
    List<String> exclusions,
    @Nullable String query,
    @Nullable String splitBy) {}
