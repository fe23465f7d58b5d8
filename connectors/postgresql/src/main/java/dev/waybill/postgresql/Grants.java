package dev.waybill.postgresql;

import java.sql.SQLException;
import java.util.List;

/** Takes back what default privileges give to others on Waybill's own tables. */
final class Grants {
  private static final String OTHERS =
      """
      SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
      FROM pg_class, aclexplode(relacl) WHERE oid = %s::regclass AND grantee <> relowner""";

  private Grants() {}

  /** Leaves a table to its owner. Call it in the transaction that creates the table. */
  static void makePrivate(Session session, String table) throws SQLException {
    // Row-level security without a policy also keeps out the members of pg_read_all_data.
    session.execute("ALTER TABLE " + table + " ENABLE ROW LEVEL SECURITY");
    revoke(session, "ALL", table);
  }

  static void revoke(Session session, String privileges, String table) throws SQLException {
    List<String> others = session.texts(OTHERS.formatted(Sql.literal(table)));
    if (!others.isEmpty()) {
      session.execute(
          "REVOKE %s ON %s FROM %s CASCADE"
              .formatted(privileges, table, String.join(", ", others)));
    }
  }
}
