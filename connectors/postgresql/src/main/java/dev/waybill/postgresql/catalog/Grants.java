package dev.waybill.postgresql.catalog;

import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Sql;
import java.sql.SQLException;
import java.util.List;

/** Decides who may use Waybill's own tables, whatever the default privileges would give. */
public final class Grants {
  private static final String GRANTEES =
      """
      SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
      FROM pg_class, aclexplode(coalesce(relacl, acldefault('r', relowner)))
      WHERE oid = %s::regclass AND %s""";

  private Grants() {}

  /**
   * Lets only a table's readers read its stage, and nobody else write it. Those readers' dumps
   * would fail without it. Call this in the transaction that creates the stage.
   */
  public static void shareWithReaders(PgSession session, String stage, String table)
      throws SQLException {
    revokeAll(session, stage);
    if (session.isTrue(
        "(SELECT relrowsecurity FROM pg_class WHERE oid = %s::regclass)"
            .formatted(Sql.literal(table)))) {
      // Without a policy, this also keeps out the members of pg_read_all_data.
      session.execute("ALTER TABLE " + stage + " ENABLE ROW LEVEL SECURITY");
    } else {
      grantSelect(session, stage, grantees(session, table, "privilege_type = 'SELECT'"));
    }
  }

  /** Leaves a table or view to its owner. */
  public static void revokeAll(PgSession session, String table) throws SQLException {
    List<String> others = grantees(session, table, "grantee <> relowner");
    if (!others.isEmpty()) {
      session.execute(
          "REVOKE ALL ON %s FROM %s CASCADE".formatted(table, String.join(", ", others)));
    }
  }

  public static void grantSelect(PgSession session, String table, List<String> roles)
      throws SQLException {
    if (!roles.isEmpty()) {
      session.execute("GRANT SELECT ON %s TO %s".formatted(table, String.join(", ", roles)));
    }
  }

  /** The roles, as SQL, that have a privilege which meets a condition on {@code aclexplode}. */
  public static List<String> grantees(PgSession session, String table, String condition)
      throws SQLException {
    return session.texts(GRANTEES.formatted(Sql.literal(table), condition));
  }
}
