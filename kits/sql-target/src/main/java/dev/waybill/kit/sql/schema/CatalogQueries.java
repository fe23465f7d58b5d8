package dev.waybill.kit.sql.schema;

import dev.waybill.api.schema.TableSchema.Check;
import dev.waybill.api.schema.TableSchema.Identity;
import dev.waybill.api.schema.TableSchema.Index;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A system's queries for its catalog. Each result starts with the schema, and its rows come in the
 * order of their table's columns or their key's parts. A flag is 0 or 1.
 *
 * @param columns schema, table, name, type, nullable, default, generating expression, stored, an
 *     identity's next value, its increment, always, a case-blind collation, value on update, {@link
 *     Identity#sequence}
 * @param indexes each gives schema, table, name, {@link Index.Kind}, method, column, expression,
 *     prefix, descending, condition
 * @param references schema, table, name, column, the parent's schema, table and column, on delete,
 *     on update, deferral, validated
 * @param checks schema, table, name, expression, {@link Check#subject}
 * @param views schema, name, SQL, comment
 * @param sequences schema, name, next value, increment, least, greatest, cycles; null if there are
 *     none
 * @param others each gives schema, table or NULL, kind, name, definition, and a reason or NULL
 */
public record CatalogQueries(
    String columns,
    List<String> indexes,
    String references,
    String checks,
    String views,
    @Nullable String sequences,
    List<String> others) {}
