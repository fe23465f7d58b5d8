package dev.waybill.api.target;

import dev.waybill.api.TableName;

/**
 * What later loads into a table need to know of earlier ones, such as a cursor.
 *
 * @param version 1 for a table's first state, and one more than the stored one for each change
 */
public record TableState(TableName table, long version, String text) {}
