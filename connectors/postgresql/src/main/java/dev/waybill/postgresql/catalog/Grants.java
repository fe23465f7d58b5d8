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

  private static final String NOT_OWNER = "grantee <> relowner";

  private Grants() {}

  /**
   * Lets only a table's readers read its stage, and nobody else write it. Those readers' dumps
   * would fail without it. Call this in the transaction that creates the stage.
   */
  public static void shareWithReaders(PgSession session, String stage, String table)
      throws SQLException {
    record Access(List<String> unwanted, List<String> readers, boolean secured) {}
    Access access =
        session
            .query(
                "SELECT ARRAY(%s), ARRAY(%s), relrowsecurity FROM pg_class WHERE oid = %s::regclass"
                    .formatted(
                        GRANTEES.formatted(Sql.literal(stage), NOT_OWNER),
                        GRANTEES.formatted(Sql.literal(table), "privilege_type = 'SELECT'"),
                        Sql.literal(table)),
                row ->
                    new Access(
                        Constraints.texts(row, 1), Constraints.texts(row, 2), row.getBoolean(3)))
            .get(0);
    revokeAll(session, stage, access.unwanted());
    if (access.secured()) {
      // Without a policy, this also keeps out the members of pg_read_all_data.
      session.execute("ALTER TABLE " + stage + " ENABLE ROW LEVEL SECURITY");
    } else {
      grantSelect(session, stage, access.readers());
    }
  }

  /** Leaves a table or view to its owner. */
  public static void revokeAll(PgSession session, String table) throws SQLException {
    revokeAll(session, table, grantees(session, table, NOT_OWNER));
  }

  private static void revokeAll(PgSession session, String table, List<String> others)
      throws SQLException {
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
