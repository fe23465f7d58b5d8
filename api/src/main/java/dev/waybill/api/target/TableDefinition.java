package dev.waybill.api.target;

import dev.waybill.api.type.Column;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table as a load would create it.
 *
 * @param columns each bears the name that it has, or will have, in the target
 * @param primaryKey for a new table, the key to add after the rows; usually empty
 */
public record TableDefinition(
    List<Column> columns, List<String> primaryKey, @Nullable String comment)
    implements Serializable {}
