package dev.waybill.postgresql.catalog;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.postgresql.connect.PgSession;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What logical replication carries out of a database. A subscriber stops at the first row of a
 * table or column that it lacks, and the publisher cannot see what it has.
 */
public final class Publications {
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

  /**
   * A constraint that checks nothing, and marks a table that Waybill made after its subscribers.
   */
  private static final String MARK = "_waybill_not_on_subscribers";

  private final boolean hasSubscribers;

  /** The key null stands for every schema. */
  private final Map<@Nullable String, String> bySchema = new HashMap<>();

  public Publications(PgSession session) throws SQLException {
    session.query(
        OF_DATABASE + (session.version() >= FIRST_WITH_SCHEMAS ? " UNION ALL " + OF_SCHEMAS : ""),
        row -> {
          bySchema.put(row.getString(1), row.getString(2));
          return true;
        });
    hasSubscribers =
        !bySchema.isEmpty()
            && session.isTrue(
                "EXISTS (SELECT FROM pg_replication_slots WHERE plugin = 'pgoutput' AND database = current_database())");
  }

  /** Whether a new table of a schema would be sent to subscribers, who cannot have it yet. */
  public boolean wouldHaltAt(String schema) {
    return hasSubscribers && ofNewTablesIn(schema) != null;
  }

  /** The statement that keeps later loads from a new table, until the user takes the mark off. */
  public static String mark(String table) {
    return "ALTER TABLE %s ADD CONSTRAINT %s CHECK (true) NOT VALID".formatted(table, MARK);
  }

  /** What the user has to do before a marked table changes. */
  public static String stepsFor(String table) {
    return "create it on each subscriber, run ALTER SUBSCRIPTION ... REFRESH PUBLICATION there, and then here: ALTER TABLE %s DROP CONSTRAINT %s"
        .formatted(Texts.printable(table), MARK);
  }

  /** Refuses to change a table that is still marked. */
  public void requireSubscribed(PgSession session, PgTable table) throws SQLException {
    if (wouldHaltAt(table.schema())
        && table.isTrue(
            session,
            "EXISTS (SELECT FROM pg_constraint WHERE conrelid = table_id AND conname = '%s')"
                .formatted(MARK))) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "table %s is newer than the database's subscribers, and its rows would halt one that lacks it; %s"
              .formatted(Texts.quote(table.name()), stepsFor(table.sql())));
    }
  }

  /** A publication that would carry any new table of a schema; null if there is none. */
  public @Nullable String ofNewTablesIn(String schema) {
    return bySchema.getOrDefault(schema, bySchema.get(null));
  }

  /** A publication that carries rows of a table; null if there is none. */
  public static @Nullable String of(PgSession session, PgTable table) throws SQLException {
    List<String> found =
        session.texts(PgTable.withTree(table.oid()) + OF_TABLE.formatted(table.oid()));
    return found.isEmpty() ? null : found.get(0);
  }
}
