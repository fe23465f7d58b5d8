package dev.waybill.postgresql.catalog;

import dev.waybill.postgresql.connect.PgSession;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;

/**
 * Keeps tables as the snapshot sees them. A table that was truncated or rewritten after the
 * snapshot looks empty in it. A lock prevents that, but the tables are known only once the snapshot
 * is taken, so what happened between the two has to be checked.
 */
public final class TableLocks {
  /** The first half of an advisory lock's key: "WAYB" in ASCII. */
  private static final int SOURCE_MARK = 0x57415942;

  /** This session's locks, with what the snapshot's catalog says of each relation. */
  private static final String HELD =
      """
      FROM pg_locks l LEFT JOIN pg_class c ON c.oid = l.relation
      WHERE l.pid = pg_backend_pid() AND l.locktype = 'relation' AND l.relation >= 16384""";

  /** The casts and functions see the catalog as it is now. */
  private static final String CHANGED =
      """
      SELECT l.relation::regclass::text, c.relkind IN ('r', 'p')
        AND has_table_privilege(c.oid, 'SELECT') AND has_schema_privilege(relnamespace, 'USAGE')
      %s AND (c.oid IS NULL OR relkind <> 'i' AND (
        relfilenode <> pg_relation_filenode(c.oid) OR c.oid::regclass::text NOT IN (
          quote_ident(relname), relnamespace::regnamespace::text || '.' || quote_ident(relname))))"""
          .formatted(HELD);

  /** A locked relation that is not what the snapshot saw. */
  public record Change(String sql, boolean lockable) {}

  private TableLocks() {}

  /** Locks tables and all their descendants. It takes no snapshot. */
  public static void lock(PgSession session, Collection<String> tables) throws SQLException {
    if (!tables.isEmpty()) {
      session.execute("LOCK TABLE " + String.join(", ", tables) + " IN ACCESS SHARE MODE");
    }
  }

  /** Marks the session as a load's source, with a lock that keeps nobody waiting. */
  public static void markAsSource(PgSession session, String loadId) throws SQLException {
    if (session.isTrue(
        "has_function_privilege('pg_advisory_xact_lock_shared(int, int)', 'EXECUTE')")) {
      session.execute(
          "SELECT pg_advisory_xact_lock_shared(%s, %s)".formatted(SOURCE_MARK, mark(loadId)));
    }
  }

  private static int mark(String loadId) {
    return loadId.hashCode() & Integer.MAX_VALUE;
  }

  /** Whether a load's own source has locked a table, which it does until after the commit. */
  public static boolean isReadBy(PgSession session, PgTable table, String loadId)
      throws SQLException {
    return table.isTrue(
        session,
        """
        EXISTS (SELECT FROM (SELECT table_id UNION ALL SELECT relid FROM pg_partition_tree(table_id)) AS parts(id)
          WHERE id = ANY (ARRAY(SELECT held.relation FROM pg_locks mark JOIN pg_locks held USING (pid, database)
            WHERE mark.locktype = 'advisory' AND mark.classid = %s AND mark.objid = %s
              AND database = (SELECT oid FROM pg_database WHERE datname = current_database()))))"""
            .formatted(SOURCE_MARK, mark(loadId)));
  }

  public static List<Change> changes(PgSession session) throws SQLException {
    return session.query(CHANGED, row -> new Change(row.getString(1), row.getBoolean(2)));
  }

  /** The locked tables of which the user may not see every row. */
  public static List<String> secured(PgSession session) throws SQLException {
    return session.texts(
        "SELECT DISTINCT c.oid::regclass::text " + HELD + " AND row_security_active(c.oid)");
  }
}
