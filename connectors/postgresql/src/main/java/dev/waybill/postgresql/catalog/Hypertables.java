package dev.waybill.postgresql.catalog;

import dev.waybill.postgresql.connect.PgSession;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Finds the chunks of TimescaleDB's hypertables. They inherit, but are parts of one table. */
public final class Hypertables {
  /** What lists the hypertables. It gives no row if no table inherits from another. */
  private static final String SOURCE =
      """
      SELECT CASE WHEN EXISTS (SELECT FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
          WHERE relname = 'hypertables' AND nspname = 'timescaledb_information'
            AND has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT'))
        THEN 'timescaledb_information.hypertables' ELSE '(SELECT NULL::name hypertable_schema,
          NULL::name hypertable_name, true compression_enabled)' END
      WHERE EXISTS (SELECT FROM pg_inherits JOIN pg_class ON oid = inhrelid WHERE NOT relispartition)""";

  /** A hypertable may keep its chunks in any schema. */
  private static final String CHUNKS =
      """
      SELECT inhrelid, compression_enabled IS NOT FALSE
      FROM pg_inherits JOIN pg_class child ON child.oid = inhrelid
        JOIN pg_class parent ON parent.oid = inhparent
        JOIN pg_namespace n ON n.oid = parent.relnamespace
        LEFT JOIN %s AS h ON hypertable_schema = nspname AND hypertable_name = parent.relname
      WHERE hypertable_name IS NOT NULL
        OR child.relnamespace IN (SELECT oid FROM pg_namespace WHERE nspname = '_timescaledb_internal')""";

  private Hypertables() {}

  /** By the oid of each chunk, whether it may be compressed. */
  public static Map<Long, Boolean> chunks(PgSession session) throws SQLException {
    List<String> hypertables = session.texts(SOURCE);
    if (hypertables.isEmpty()) {
      return Map.of();
    }
    return session
        .query(
            CHUNKS.formatted(hypertables.get(0)),
            row -> Map.entry(row.getLong(1), row.getBoolean(2)))
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, Boolean::logicalOr));
  }
}
