package dev.waybill.postgresql.catalog;

import dev.waybill.postgresql.connect.PgSession;
import java.sql.SQLException;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a column's definition holds besides its type.
 *
 * @param collation the clause that names it, after a space; empty if it is the type's own
 * @param deterministic whether its collation, if any, takes only the same bytes for equal
 * @param nullableType if its type is a domain that is NOT NULL, the type that this is built on
 * @param alwaysIdentity whether UPDATE may not set it
 */
public record ColumnRules(
    String collation,
    boolean deterministic,
    boolean notNull,
    boolean domain,
    @Nullable String nullableType,
    boolean alwaysIdentity) {
  /** Those of a column that is being added. */
  public static final ColumnRules NONE = new ColumnRules("", true, false, false, null, false);

  private static final String FIND =
      """
      SELECT attname,
        CASE WHEN attcollation = typcollation THEN '' ELSE ' COLLATE ' || attcollation::regcollation END,
        collisdeterministic IS NOT FALSE, attnotnull OR typnotnull, typtype = 'd',
        CASE WHEN typnotnull THEN format_type(typbasetype, typtypmod) END, attidentity = 'a'
      FROM pg_attribute JOIN pg_type t ON t.oid = atttypid LEFT JOIN pg_collation c ON c.oid = attcollation
      WHERE attnum > 0 AND NOT attisdropped AND attrelid = table_id""";

  /** The rules of each of a table's columns, by name. */
  public static Map<String, ColumnRules> of(PgSession session, PgTable table) throws SQLException {
    return table
        .lookUp(
            session,
            FIND,
            row ->
                Map.entry(
                    row.getString(1),
                    new ColumnRules(
                        row.getString(2),
                        row.getBoolean(3),
                        row.getBoolean(4),
                        row.getBoolean(5),
                        row.getString(6),
                        row.getBoolean(7))))
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** The rules once {@code --evolve} has dropped the column's NOT NULL. That of a domain stays. */
  public ColumnRules allowingNull() {
    return new ColumnRules(
        collation, deterministic, nullableType != null, domain, nullableType, alwaysIdentity);
  }
}
