package dev.waybill.files.table;

import dev.waybill.api.TableName;

/**
 * A table of another format, by its files.
 *
 * @param name without a schema if it is in the default one
 * @param store reaches the files while the source that listed them is open
 */
public record ListedTable(TableName name, ParquetTable table, TableStore store) {}
