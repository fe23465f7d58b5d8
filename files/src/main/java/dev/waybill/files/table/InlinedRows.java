package dev.waybill.files.table;

import java.util.List;

/**
 * Rows of a table that its catalog holds, and no file.
 *
 * @param name that of the catalog's table that holds them
 * @param copy the table of the embedded DuckDB that has them, with the columns c0, c1...
 * @param fields those columns. The last is {@link TableField#ROW_ID}
 */
public record InlinedRows(String name, String copy, List<StoredField> fields, long rows) {}
