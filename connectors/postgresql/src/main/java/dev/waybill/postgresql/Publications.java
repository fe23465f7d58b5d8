package dev.waybill.postgresql;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What logical replication carries out of a database. A subscriber stops at the first row of a
 * table or column that it lacks, and the publisher cannot see what it has.
 */
final class Publications {
  private static final int FIRST_WITH_SCHEMAS = 15;
  private static final String OF_DATABASE =
      "SELECT NULL::name, pubname FROM pg_publication WHERE puballtables";
  private static final String OF_SCHEMAS =
      """
      SELECT nspname, pubname FROM pg_publication_namespace
      JOIN pg_publication p ON p.oid = pnpubid JOIN pg_namespace n ON n.oid = pnnspid""";
  private static final String OF_TABLE =
      """
      SELECT min(pubname::text) FROM pg_publication_tables
      JOIN pg_namespace n ON nspname = schemaname
      JOIN pg_class c ON relnamespace = n.oid AND relname = tablename
      WHERE c.oid IN (TABLE tree) OR c.oid IN (SELECT relid FROM pg_partition_ancestors(%s::oid))""";

  /** The key null stands for every schema. */
  private final Map<@Nullable String, String> bySchema = new HashMap<>();

  Publications(Session session) throws SQLException {
    session.query(
        OF_DATABASE + (session.version() >= FIRST_WITH_SCHEMAS ? " UNION ALL " + OF_SCHEMAS : ""),
        row -> {
          bySchema.put(row.getString(1), row.getString(2));
          return true;
        });
  }

  /** A publication that would carry any new table of a schema; null if there is none. */
  @Nullable String ofNewTablesIn(String schema) {
    return bySchema.getOrDefault(schema, bySchema.get(null));
  }

  /** A publication that carries rows of a table; null if there is none. */
  static @Nullable String of(Session session, Relation table) throws SQLException {
    List<String> found =
        session.texts(Relation.withTree(table.oid()) + OF_TABLE.formatted(table.oid()));
    return found.isEmpty() ? null : found.get(0);
  }
}
