package dev.waybill.postgresql.target;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.postgresql.catalog.PgTable;
import dev.waybill.postgresql.catalog.PgTable.Trait;
import dev.waybill.postgresql.catalog.Publications;
import dev.waybill.postgresql.catalog.TableLocks;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.ServerErrors;
import dev.waybill.postgresql.connect.Sql;
import java.sql.SQLException;
import java.util.List;

/** The table that {@code --mode recreate} drops. Its successor gets its owner and its grants. */
final class DroppedTable {
  private static final String PRIVILEGES =
      """
      SELECT format('GRANT %%s ON %%s TO %%s%%s', privilege_type, %1$s,
        CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END,
        CASE WHEN is_grantable THEN ' WITH GRANT OPTION' END)
      FROM pg_class, aclexplode(relacl) WHERE oid = %1$s::regclass AND grantee <> relowner
      UNION ALL SELECT format('ALTER TABLE %%s OWNER TO %%s', %1$s, relowner::regrole)
      FROM pg_class WHERE oid = %1$s::regclass""";

  private DroppedTable() {}

  /** Refuses, before any row moves, a table whose successor would be no equal of it. */
  static void requireDroppable(PgSession session, TableName name, PgTable table, String loadId)
      throws SQLException {
    if (table.has(Trait.VIEW, Trait.FOREIGN)) {
      throw refusal(name, "it is a view or a foreign table; recreate the table behind it");
    }
    if (table.isTrue(
        session, "(SELECT relrowsecurity OR relispartition FROM pg_class WHERE oid = table_id)")) {
      throw refusal(
          name,
          "it is a partition or has row-level security, and a new table would not; use --mode replace --evolve");
    }
    if (Publications.of(session, table) != null) {
      throw refusal(
          name,
          "a publication carries it, and its subscribers would not follow; use --mode replace");
    }
    if (TableLocks.isReadBy(session, table, loadId)) {
      throw refusal(
          name,
          "this load also reads it, so DROP TABLE would wait for ever; load into another table");
    }
  }

  /** Drops it, and returns the statements that give a new table of its name its privileges. */
  static List<String> drop(PgSession session, TableName name, String table) throws SQLException {
    List<String> privileges = session.texts(PRIVILEGES.formatted(Sql.literal(table) + "::text"));
    try {
      session.execute("DROP TABLE " + table);
    } catch (SQLException e) {
      if (!ServerErrors.is(e, "2BP01")) {
        throw e;
      }
      throw refusal(
          name, ServerErrors.text(e) + "; drop those first, or use --mode replace --evolve");
    }
    return privileges;
  }

  private static LoadException refusal(TableName name, String reason) {
    return new LoadException(
        ErrorCode.INVALID_OPTION,
        "cannot recreate table " + Texts.quote(name.toString()) + ": " + reason);
  }
}
