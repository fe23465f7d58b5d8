package dev.waybill.postgresql;

import dev.waybill.api.TableName;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table or view that can be read, as the snapshot's catalogue has it.
 *
 * @param kind its {@code relkind}
 * @param parents what it inherits from, or is a partition of
 * @param internal whether it belongs to an extension or to Waybill
 * @param granted whether the user may read the whole of it, system columns too
 * @param secured whether row-level security applies to the user
 * @param paged whether it is an ordinary heap, whose rows can be read by page
 */
record SourceRelation(
    long oid,
    String schema,
    String table,
    char kind,
    List<Long> parents,
    boolean partition,
    boolean internal,
    boolean granted,
    boolean secured,
    boolean paged,
    @Nullable String comment) {
  private static final String LIST =
      """
      SELECT c.oid, nspname, relname, relkind,
        ARRAY(SELECT inhparent::bigint FROM pg_inherits WHERE inhrelid = c.oid), relispartition,
        nspname = '_waybill' OR EXISTS (SELECT FROM pg_depend
          WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e'),
        has_table_privilege(c.oid, 'SELECT') AND has_schema_privilege(n.oid, 'USAGE'),
        relrowsecurity AND row_security_active(c.oid),
        relam = (SELECT oid FROM pg_am WHERE amname = 'heap'), obj_description(c.oid, 'pg_class')
      FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
      WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND nspname !~ '^pg_'
        AND nspname <> 'information_schema' AND relname !~ '^_waybill_stage_'
      ORDER BY nspname, relname""";

  static List<SourceRelation> list(Session session) throws SQLException {
    return session.query(
        LIST,
        row ->
            new SourceRelation(
                row.getLong(1),
                row.getString(2),
                row.getString(3),
                row.getString(4).charAt(0),
                List.of((Long[]) row.getArray(5).getArray()),
                row.getBoolean(6),
                row.getBoolean(7),
                row.getBoolean(8),
                row.getBoolean(9),
                row.getBoolean(10),
                row.getString(11)));
  }

  TableName name() {
    return new TableName(schema, table);
  }

  String sql() {
    return Sql.name(schema, table);
  }

  boolean isTable() {
    return kind == 'r' || isPartitioned();
  }

  boolean isPartitioned() {
    return kind == 'p';
  }
}
