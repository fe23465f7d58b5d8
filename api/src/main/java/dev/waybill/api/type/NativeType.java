package dev.waybill.api.type;

import java.io.Serializable;

/**
 * A column's type in its own database, which a target of the same dialect may give a new column. It
 * is data to look up there, never SQL.
 *
 * @param modifier what narrows the type, such as a length, in the dialect's own encoding
 */
public record NativeType(String dialect, String name, int modifier) implements Serializable {}
