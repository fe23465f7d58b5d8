package dev.waybill.jdbc.read;

import dev.waybill.api.TableName;
import org.jspecify.annotations.Nullable;

/**
 * A table or view of a source's catalogue.
 *
 * @param bytes an estimate of its size; 0 if unknown
 * @param notice why it is not part of the source's consistent view, if it is not
 */
public record JdbcListedTable(
    TableName name, boolean view, long bytes, @Nullable String comment, @Nullable String notice) {}
