package dev.waybill.postgresql.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.TableName;
import dev.waybill.postgresql.catalog.PgTable;
import dev.waybill.postgresql.catalog.TableCatalog;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Sql;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Names the two tables in which {@code --resume} keeps a table's splits: the stage, and a row of
 * notes for each split. They stand in the table's schema, or while that is missing in one named
 * like the stage.
 *
 * @param schema the table's, which need not exist
 * @param key of the advisory lock that a running load holds
 */
record KeptNames(String schema, long key) {
  private static final String PREFIX = "_waybill_stage_kept_";

  /**
   * @param existing null if the table is to be created
   */
  static KeptNames of(PgSession session, TableName table, @Nullable PgTable existing)
      throws SQLException {
    String schema =
        existing != null ? existing.schema() : new TableCatalog().schemaForNew(session, table);
    byte[] name = Sql.name(schema, table.name()).getBytes(UTF_8);
    return new KeptNames(schema, UUID.nameUUIDFromBytes(name).getLeastSignificantBits());
  }

  /** Whether any load has kept anything in this database. */
  static boolean any(PgSession session) throws SQLException {
    return session.isTrue("EXISTS (SELECT FROM pg_class WHERE relname ~ '^" + PREFIX + "')");
  }

  String stageName() {
    return PREFIX + HexFormat.of().toHexDigits(key);
  }

  String notesName() {
    return stageName() + "_parts";
  }

  /** The schema that they stand in; null if there are none, or they are another role's. */
  @Nullable String find(PgSession session) throws SQLException {
    List<String> found =
        session.texts(
            "SELECT nspname FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace WHERE relname = %s AND nspname IN (%s, %s) AND pg_has_role(relowner, 'USAGE')"
                .formatted(
                    Sql.literal(notesName()), Sql.literal(schema), Sql.literal(stageName())));
    return found.isEmpty() ? null : found.get(0);
  }

  /** Makes sure of a schema for them, and returns it. */
  String makeRoom(PgSession session) throws SQLException {
    if (TableCatalog.hasSchema(session, schema)) {
      return schema;
    }
    session.execute("CREATE SCHEMA " + Sql.name(stageName()));
    return stageName();
  }

  /** Drops what there is of them. The caller holds the lock. */
  void drop(PgSession session) throws SQLException {
    String place = find(session);
    if (place != null) {
      session.execute(
          "DROP TABLE IF EXISTS %s, %s"
              .formatted(Sql.name(place, stageName()), Sql.name(place, notesName())));
      if (!place.equals(schema)) {
        session.execute("DROP SCHEMA " + Sql.name(place));
      }
    }
  }
}
