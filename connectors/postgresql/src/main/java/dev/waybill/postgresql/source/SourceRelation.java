package dev.waybill.postgresql.source;

import dev.waybill.api.TableName;
import dev.waybill.postgresql.catalog.Hypertables;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.decode.ServerEncoding;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A table or view that can be read, as the snapshot's catalog has it.
 *
 * @param kind its {@code relkind}
 * @param parents what it inherits from, or is a partition of
 * @param chunk whether it is a part of a hypertable
 * @param ofExtension whether it belongs to an extension or to Waybill
 * @param inExtensionSchema whether its schema belongs to an extension
 * @param granted whether the user may read the whole of it, system columns too
 * @param secured whether row-level security applies to the user
 * @param paged whether it is an ordinary heap, whose rows can be read by page
 * @param stored whether this server has its rows, as a standby does not of an unlogged table
 * @param named whether its name is text; if not, it is escaped and no SQL can name it
 */
record SourceRelation(
    long oid,
    String schema,
    String table,
    char kind,
    List<Long> parents,
    boolean chunk,
    boolean ofExtension,
    boolean inExtensionSchema,
    boolean granted,
    boolean secured,
    boolean paged,
    boolean named,
    boolean stored,
    @Nullable String comment) {
  private static final String TIMESCALE_PREFIX = "_timescaledb_";
  private static final String LIST =
      """
      SELECT c.oid, %s, %s, relkind,
        ARRAY(SELECT inhparent::bigint FROM pg_inherits WHERE inhrelid = c.oid),
        nspname = '_waybill' OR EXISTS (SELECT FROM pg_depend
          WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e'),
        EXISTS (SELECT FROM pg_depend
          WHERE classid = 'pg_namespace'::regclass AND objid = n.oid AND deptype = 'e'),
        has_table_privilege(c.oid, 'SELECT') AND has_schema_privilege(n.oid, 'USAGE'),
        relrowsecurity AND row_security_active(c.oid),
        relam = (SELECT oid FROM pg_am WHERE amname = 'heap'), %s,
        relpersistence <> 'u' OR NOT pg_is_in_recovery()
      FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
      WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND nspname !~ '^pg_'
        AND nspname <> 'information_schema' AND relname !~ '^_waybill_stage_'
        AND nspname !~ '^_waybill_stage_'
      ORDER BY nspname, relname""";

  /** One policy lets the user read every row, and none restricts that. Role 0 is PUBLIC. */
  private static final String SHOWS_ALL =
      """
      (SELECT bool_and(polpermissive) AND bool_or(pg_get_expr(polqual, polrelid) = 'true')
      FROM pg_policy WHERE polrelid = %s AND polcmd IN ('r', '*')
        AND EXISTS (SELECT FROM unnest(polroles) AS id WHERE id = 0 OR pg_has_role(id, 'USAGE')))""";

  static List<SourceRelation> list(PgSession session, ServerEncoding encoding) throws SQLException {
    Map<Long, Boolean> compressible = Hypertables.chunks(session);
    return session.query(
        LIST.formatted(
            encoding.bytesOf("nspname"),
            encoding.bytesOf("relname"),
            encoding.bytesOf("obj_description(c.oid, 'pg_class')")),
        row -> {
          long oid = row.getLong(1);
          String schema = encoding.escape(row.getBytes(2));
          return new SourceRelation(
              oid,
              schema,
              encoding.escape(row.getBytes(3)),
              row.getString(4).charAt(0),
              List.of((Long[]) row.getArray(5).getArray()),
              compressible.containsKey(oid),
              row.getBoolean(6),
              row.getBoolean(7) || schema.startsWith(TIMESCALE_PREFIX),
              row.getBoolean(8),
              row.getBoolean(9),
              row.getBoolean(10) && !compressible.getOrDefault(oid, false),
              encoding.isText(row.getBytes(2)) && encoding.isText(row.getBytes(3)),
              row.getBoolean(12),
              comment(row.getBytes(11), encoding));
        });
  }

  static @Nullable String comment(byte @Nullable [] stored, ServerEncoding encoding) {
    return stored == null ? null : encoding.escape(stored);
  }

  /** Whether a load of every table leaves it out. */
  boolean isInternal() {
    return ofExtension || inExtensionSchema || chunk;
  }

  /** Whether it may be a user's table, left out only for the schema that it is in. */
  boolean isGuestOfExtension() {
    return isTable()
        && inExtensionSchema
        && !ofExtension
        && !chunk
        && !schema.startsWith(TIMESCALE_PREFIX);
  }

  /** Whether row-level security may keep rows from the user. */
  boolean hidesRows(PgSession session) throws SQLException {
    return secured && !session.isTrue(SHOWS_ALL.formatted(oid));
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
