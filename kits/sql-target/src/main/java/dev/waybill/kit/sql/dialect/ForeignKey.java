package dev.waybill.kit.sql.dialect;

import dev.waybill.api.TableName;
import org.jspecify.annotations.Nullable;

/**
 * A foreign key between two tables of a load, under the names of their requests.
 *
 * @param deferrable its name for {@link DatabaseTransaction#defer}; null if it cannot wait for the
 *     commit
 */
public record ForeignKey(TableName child, TableName parent, @Nullable String deferrable) {}
