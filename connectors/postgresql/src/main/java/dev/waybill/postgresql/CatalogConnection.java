package dev.waybill.postgresql;

import dev.waybill.api.Cancellation;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Texts;
import dev.waybill.postgresql.catalog.Grants;
import dev.waybill.postgresql.catalog.Publications;
import dev.waybill.postgresql.connect.ConnectionSettings;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A connection for code that keeps its own tables in PostgreSQL, such as a lake's catalog. It is
 * opened as a load's is: with libpq's settings, and watched for stalls.
 */
public final class CatalogConnection implements AutoCloseable {
  private static final String MAY_HAND_OVER =
      "pg_has_role(relowner, 'USAGE') AND has_schema_privilege(relowner, relnamespace, 'CREATE')";

  private final PgSession session;

  /**
   * Connects for one transaction, which is safe behind a pooler and under the server's timeouts.
   *
   * @param begin {@code BEGIN}, and any {@code SET LOCAL}, each with its semicolon
   */
  public CatalogConnection(Location server, LoadContext context, String begin) {
    session =
        PgSession.open(
            ConnectionSettings.of(server, System.getenv()), context, begin, Duration.ZERO);
  }

  /** Connects without beginning a transaction, so that each statement commits by itself. */
  public CatalogConnection(Location server, Cancellation cancellation) {
    session =
        PgSession.connect(
            ConnectionSettings.of(server, System.getenv()),
            cancellation,
            ZoneOffset.UTC,
            PgSession.BEGIN);
  }

  /** For the statements, and the {@code COMMIT}. */
  public Connection jdbc() {
    return session.connection();
  }

  /** Refuses to go on if a table is missing, and creating it would halt logical replication. */
  public void requireHarmlessToCreate(String table) throws SQLException {
    if (session.isTrue("to_regclass(%s) IS NOT NULL".formatted(Sql.literal(Sql.name(table))))) {
      return;
    }
    String publication = publicationOfNewTables();
    if (publication != null) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "publication %s would carry the catalog's tables to subscribers that lack them, which halts them; keep the catalog in a database that is not published"
              .formatted(Texts.quote(publication)));
    }
  }

  @Override
  public void close() {
    session.close();
  }

  /**
   * Whether this user can make a table beside one, and hand it to its owner, halting no subscriber.
   */
  public boolean canCreateLike(String model) throws SQLException {
    return session.isTrue(
            "(SELECT has_schema_privilege(relnamespace, 'CREATE') AND %s FROM pg_class WHERE oid = %s::regclass)"
                .formatted(MAY_HAND_OVER, Sql.literal(model)))
        && publicationOfNewTables() == null;
  }

  /** Gives a new table the grants of another, and its owner if this user may. */
  public void shareLike(String table, String model) throws SQLException {
    for (String privilege : List.of("SELECT", "INSERT", "UPDATE", "DELETE")) {
      List<String> roles =
          Grants.grantees(session, model, "privilege_type = " + Sql.literal(privilege));
      if (!roles.isEmpty()) {
        session.execute(
            "GRANT %s ON %s TO %s".formatted(privilege, table, String.join(", ", roles)));
      }
    }
    for (String owner :
        session.texts(
            "SELECT relowner::regrole::text FROM pg_class WHERE oid = %s::regclass AND %s"
                .formatted(Sql.literal(model), MAY_HAND_OVER))) {
      session.execute("ALTER TABLE %s OWNER TO %s".formatted(table, owner));
    }
  }

  private @Nullable String publicationOfNewTables() throws SQLException {
    String schema = session.texts("SELECT coalesce(current_schema(), '')").get(0);
    return new Publications(session).ofNewTablesIn(schema);
  }
}
