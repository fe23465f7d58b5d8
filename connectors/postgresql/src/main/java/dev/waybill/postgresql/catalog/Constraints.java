package dev.waybill.postgresql.catalog;

import static java.util.stream.Collectors.joining;

import dev.waybill.postgresql.connect.PgSession;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;

/** Reads a table's constraints as SQL, so that rows can be tested before they go into it. */
public final class Constraints {
  /**
   * A condition that no row may make false.
   *
   * @param columns those that it names, unqualified
   */
  public record Check(String name, List<String> columns, String condition) {}

  /**
   * A unique index that is checked at once.
   *
   * @param values the columns or expressions that it holds
   * @param covers the condition for the rows that it holds
   * @param columns all that the values and the condition name
   * @param plainColumns those that are values by themselves
   */
  public record Unique(
      String name,
      List<String> values,
      String covers,
      List<String> columns,
      List<String> plainColumns) {}

  /**
   * A foreign key that is checked at once, and whose parent this user can read in full.
   *
   * @param parent what to write after FROM
   * @param match compares the rows {@code parent} and {@code staged}
   * @param parentRoot the oid of the parent, or of the table that it is a partition of
   */
  public record Reference(
      String name,
      List<String> columns,
      String parent,
      String match,
      long parentRoot,
      boolean deferrable) {}

  // A check on the whole row or on a system column has a number that no column has.
  private static final String CHECKS =
      """
      SELECT conname, ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = conrelid AND attnum = ANY (conkey)),
        pg_get_expr(conbin, conrelid)
      FROM pg_constraint WHERE contype = 'c' AND convalidated AND 0 < ALL (conkey) AND conrelid = table_id""";

  // The columns of a partition key depend on their own table.
  private static final String PARTITIONS =
      """
      SELECT 'partitions', ARRAY(
          SELECT DISTINCT attname::text FROM pg_depend JOIN pg_attribute ON attrelid = objid AND attnum = objsubid
          WHERE classid = 'pg_class'::regclass AND refobjid = objid AND deptype = 'i' AND objid IN (
            SELECT relid FROM pg_partition_tree(%1$s::oid) UNION SELECT relid FROM pg_partition_ancestors(%1$s::oid))),
        coalesce(string_agg(coalesce(pg_get_partition_constraintdef(relid), 'true'), ' OR ') FILTER (WHERE isleaf), 'false')
      FROM pg_partition_tree(%1$s::oid) HAVING count(*) > 0""";

  private static final String UNIQUE =
      """
      SELECT relname,
        ARRAY(SELECT format('(%s)%s', pg_get_indexdef(indexrelid, n, false),
            ' COLLATE ' || nullif(indcollation[n - 1], 0)::regcollation)
          FROM generate_series(1, indnkeyatts) n ORDER BY n),
        coalesce(pg_get_expr(indpred, indrelid), 'true'),
        ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = indrelid AND (attnum = ANY (plain)
          OR attnum IN (SELECT refobjsubid FROM pg_depend
            WHERE classid = 'pg_class'::regclass AND objid = indexrelid AND refobjid = indrelid))),
        ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = indrelid AND attnum = ANY (plain))
      FROM pg_index JOIN pg_class c ON c.oid = indexrelid,
        LATERAL (SELECT (indkey::smallint[])[0 : indnkeyatts - 1]) k(plain)
      WHERE indisunique AND indisvalid AND indimmediate AND indrelid =\s""";

  // A key to a partitioned table has a copy for each partition, which is left out here.
  private static final String REFERENCES =
      """
      SELECT conname, columns, CASE relkind WHEN 'p' THEN '' ELSE 'ONLY ' END || confrelid::regclass, match,
        coalesce(pg_partition_root(confrelid)::oid, confrelid), condeferrable
      FROM pg_constraint k JOIN pg_class p ON p.oid = confrelid, LATERAL (
        SELECT array_agg(own.attname::text), bool_and(oprname = '='),
          string_agg(format('parent.%I OPERATOR(%s.=) staged.%I%s%s', theirs.attname, oprnamespace::regnamespace,
            own.attname, CASE WHEN typtype <> 'p' THEN '::' || format_type(oprright, -1) END,
            ' COLLATE ' || nullif(theirs.attcollation, 0)::regcollation), ' AND ')
        FROM unnest(conkey, confkey, conpfeqop) pairs(own_number, their_number, operator)
        JOIN pg_attribute own ON own.attrelid = conrelid AND own.attnum = own_number
        JOIN pg_attribute theirs ON theirs.attrelid = confrelid AND theirs.attnum = their_number
        JOIN pg_operator o ON o.oid = operator JOIN pg_type t ON t.oid = oprright) m(columns, by_equality, match)
      WHERE contype = 'f' AND convalidated AND NOT condeferred AND by_equality
        AND NOT EXISTS (SELECT FROM pg_constraint WHERE oid = k.conparentid AND conrelid = k.conrelid)
        AND NOT EXISTS (SELECT FROM pg_trigger WHERE tgconstraint = k.oid AND tgenabled = 'D')
        AND current_setting('session_replication_role') <> 'replica'
        AND has_schema_privilege(relnamespace, 'USAGE') AND has_table_privilege(confrelid, 'SELECT')
        AND NOT row_security_active(confrelid) AND conrelid =\s""";

  private Constraints() {}

  /** The table's valid CHECK constraints. */
  public static List<Check> checks(PgSession session, PgTable table) throws SQLException {
    return table.lookUp(session, CHECKS, Constraints::check);
  }

  /** The condition that a row fits a partition; empty if the table is not partitioned, nor one. */
  public static List<Check> partitions(PgSession session, PgTable table) throws SQLException {
    return session.query(PARTITIONS.formatted(table.oid()), Constraints::check);
  }

  public static List<Unique> unique(PgSession session, PgTable table) throws SQLException {
    return session.query(
        UNIQUE + table.oid() + " ORDER BY indexrelid",
        row ->
            new Unique(
                row.getString(1), texts(row, 2), row.getString(3), texts(row, 4), texts(row, 5)));
  }

  public static List<Reference> references(PgSession session, PgTable table) throws SQLException {
    return session.query(
        REFERENCES + table.oid() + " ORDER BY k.oid",
        row ->
            new Reference(
                row.getString(1),
                texts(row, 2),
                row.getString(3),
                row.getString(4),
                row.getLong(5),
                row.getBoolean(6)));
  }

  /** The oids of some tables, with that of the whole table in place of a partition's. */
  public static List<Long> roots(PgSession session, Collection<PgTable> tables)
      throws SQLException {
    return session.query(
        "SELECT coalesce(pg_partition_root(id)::oid, id) FROM unnest('{%s}'::oid[]) id"
            .formatted(
                tables.stream().map(table -> String.valueOf(table.oid())).collect(joining(","))),
        row -> row.getLong(1));
  }

  private static Check check(ResultSet row) throws SQLException {
    return new Check(row.getString(1), texts(row, 2), row.getString(3));
  }

  static List<String> texts(ResultSet row, int column) throws SQLException {
    return List.of((String[]) row.getArray(column).getArray());
  }
}
