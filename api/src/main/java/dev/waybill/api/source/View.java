package dev.waybill.api.source;

import dev.waybill.api.type.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A view that can be copied as a view, to a target that speaks DuckDB's SQL.
 *
 * @param query in DuckDB's dialect; it names only tables and views that are copied with it
 */
public record View(SourceName name, String query, List<Column> columns, @Nullable String comment) {}
