package dev.waybill.postgresql.catalog;

import dev.waybill.postgresql.connect.PgSession;
import java.sql.SQLException;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * What a column's definition holds besides its type.
 *
 * @param collation the clause that names it, after a space; empty if it is the type's own
 * @param alwaysIdentity whether UPDATE may not set it
 */
public record ColumnRules(
    String collation, boolean notNull, boolean domain, boolean alwaysIdentity) {
  /** Those of a column that is being added. */
  public static final ColumnRules NONE = new ColumnRules("", false, false, false);

  private static final String FIND =
      """
      SELECT attname,
        CASE WHEN attcollation = typcollation THEN '' ELSE ' COLLATE ' || attcollation::regcollation END,
        attnotnull, typtype = 'd', attidentity = 'a'
      FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
      WHERE attnum > 0 AND NOT attisdropped AND attrelid =\s""";

  /** The rules of each of a table's columns, by name. */
  public static Map<String, ColumnRules> of(PgSession session, PgTable table) throws SQLException {
    return session
        .query(
            FIND + table.oid(),
            row ->
                Map.entry(
                    row.getString(1),
                    new ColumnRules(
                        row.getString(2), row.getBoolean(3), row.getBoolean(4), row.getBoolean(5))))
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}
